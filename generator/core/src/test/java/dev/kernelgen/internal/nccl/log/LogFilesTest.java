package dev.kernelgen.internal.nccl.log;

import static com.google.common.truth.Truth.assertThat;
import static dev.kernelgen.internal.nccl.log.Logs.call;
import static dev.kernelgen.internal.nccl.log.Logs.selectors;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kernelgen.Fixtures;
import dev.kernelgen.Kernelgen;
import dev.kernelgen.Options;
import dev.kernelgen.Result;
import dev.kernelgen.internal.text.Diagnostics;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs as jobs really leave them. */
class LogFilesTest {
  private static final String GATHER = call("AllGather", 7, 0);
  private static final String SEND = call("Send", 7, 0);

  @TempDir Path directory;

  @Test
  void aLogWithNoCallIsANote() throws IOException {
    Path idle = log("idle.log", plain("NCCL INFO Init COMPLETE\n"));
    Path empty = log("empty.log");

    Result result = select(idle, log("a.log", plain(GATHER)), empty);

    assertThat(selectors(result)).containsExactly("coll=AllGather");
    assertThat(result.messages()).contains(idle + ", " + empty + " hold no NCCL calls");
    assertThat(Fixtures.refusal(() -> select(idle, empty)))
        .contains("NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=COLL,TUNING");
  }

  @Test
  void readsEachFileBelowADirectoryOnce() throws IOException {
    assertThat(Fixtures.refusal(() -> select(directory))).contains("no log");
    log("attempt_0/0/stdout.log", plain(GATHER));
    log("attempt_0/1/stdout.log.gz", gzip(GATHER + SEND));
    log("libnccl.so", plain("\177ELF\0\0%s: opCount %lx sendbuff %p\0"));
    Files.createSymbolicLink(directory.resolve("latest"), Path.of("attempt_0"));
    Files.createSymbolicLink(directory.resolve("attempt_0/up"), Path.of(".."));
    Files.createSymbolicLink(directory.resolve("dangling"), Path.of("gone"));

    Result result = select(directory);

    assertThat(result.output()).containsMatch("# 2 AllGather calls\n.*# 1 Send call\n");
    assertThat(result.output()).doesNotContain("Warning");
  }

  @Test
  void aGzipCutAnywhereGivesTheCallsBeforeTheCut() throws IOException {
    byte[] whole = gzip(SEND + call("AllReduce", 7, 0) + call("Reduce", 9, 1));
    Path other = log("other.log", plain(GATHER));
    int found = 1;
    for (int length = 2; length < whole.length; length++) {
      Result result = select(other, log("cut.gz", Arrays.copyOf(whole, length)));
      assertThat(result.messages().toString()).contains("cut.gz: the gzip is cut short");
      assertThat(selectors(result).size()).isAtLeast(found);
      found = selectors(result).size();
    }
    assertThat(found).isEqualTo(4);
    Path nothingLeft = log("cut.gz", Arrays.copyOf(whole, 12));
    assertThat(Fixtures.refusal(() -> select(nothingLeft))).contains("cut short");
  }

  @Test
  void warnsOfWhatFollowsOrDamagesAGzip() throws IOException {
    assertThat(select(log("a.gz", gzip(GATHER), plain(SEND))).output())
        .containsMatch("(?s)Warning: .*something else follows.*coll=AllGather");
    byte[] damaged = gzip(GATHER);
    damaged[damaged.length - 6] ^= 1;
    assertThat(select(log("b.gz", damaged)).output())
        .containsMatch("(?s)Warning: .*is damaged.*coll=AllGather");
  }

  @Test
  void readsGzipsThatFollowOneAnotherThroughASlowPipe() throws IOException {
    InputStream pipe =
        new SequenceInputStream(
            new ByteArrayInputStream(gzip(GATHER)), new ByteArrayInputStream(gzip(SEND)));

    String selection = Workload.select(List.of(Path.of("-")), pipe, List.of(), new Diagnostics());

    assertThat(selection).containsMatch("coll=AllGather .*\ncoll=SendRecv ");
    assertThat(selection).doesNotContain("Warning");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
  void namesTheFirstLineOfWideText(String encoding) throws IOException {
    Path mixed = log("mixed.log", plain(GATHER.repeat(3000)), SEND.getBytes(encoding));
    assertThat(Fixtures.refusal(() -> select(mixed)))
        .startsWith(mixed + ":3001: this line is UTF-16");
  }

  @Test
  void aRunOfZeroBytesIsOnlyNoise() throws IOException {
    assertThat(selectors(select(log("nfs.log", plain(GATHER), new byte[100_000], plain(SEND)))))
        .containsExactly("coll=AllGather", "coll=SendRecv");
  }

  @ParameterizedTest
  @CsvSource({"fd377a585a00, xz -dc", "425a683131, bzip2 -dc", "504b030414, unzip -p"})
  void namesOtherCompression(String magic, String command) throws IOException {
    Path plain = log("a.log", plain(GATHER));
    Path packed = log("b.log", HexFormat.of().parseHex(magic));
    assertThat(Fixtures.refusal(() -> select(plain, packed))).contains(command);
    assertThat(Fixtures.warnings(select(directory)).toString()).containsMatch(command);
  }

  @Test
  void aLogsNameStaysInItsComment() throws IOException {
    Path odd = log("a\ncoll=Reduce\n.gz", gzip(GATHER), plain(SEND));
    assertThat(selectors(select(odd))).containsExactly("coll=AllGather");
  }

  private static Result select(Path... logs) {
    return Kernelgen.select(Options.defaults(), List.of(logs));
  }

  private Path log(String name, byte[]... pieces) throws IOException {
    Path file = Fixtures.write(directory.resolve(name), "");
    try (OutputStream out = Files.newOutputStream(file)) {
      for (byte[] piece : pieces) {
        out.write(piece);
      }
    }
    return file;
  }

  private static byte[] plain(String text) {
    return text.getBytes(UTF_8);
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream zip = new GZIPOutputStream(bytes)) {
      zip.write(plain(text));
    }
    return bytes.toByteArray();
  }
}
