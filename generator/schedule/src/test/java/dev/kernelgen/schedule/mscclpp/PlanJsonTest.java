package dev.kernelgen.schedule.mscclpp;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Samples;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.SwitchSamples;
import dev.kernelgen.schedule.internal.builtin.Schedules;
import dev.kernelgen.schedule.verify.Verdict;
import dev.kernelgen.schedule.verify.Verifier;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanJsonTest {
  /** Laid out as the DSL does it, with the lists after the operations that index them. */
  private static final String GPU =
      """
      {"id": ME, "input_chunks": 1, "output_chunks": 2, "scratch_chunks": 0,
       "threadblocks": [{"id": 0, "ops": [
          {"name": "signal", "channel_ids": [1], "channel_type": "port"},
          {"name": "wait", "channel_ids": [1], "channel_type": "port"},
          {"name": "pws", "src_buff": [{"type": "o", "index": ME, "size": 1}],
           "dst_buff": [{"buffer_id": 0, "index": ME, "size": 1}], "channel_ids": [0], "channel_type": "port"},
          {"name": "flush", "channel_ids": [0], "channel_type": "port"},
          {"name": "wait", "channel_ids": [0], "channel_type": "port"}],
         "channels": [{"channel_type": "port", "channel_ids": [1, 0]}],
         "remote_buffer_refs": [{"access_channel_type": "port", "remote_buffer_ids": [1]}]}],
       "channels": [{"channel_type": "memory", "connected_to": [PEER]}, {"channel_type": "port", "connected_to": [PEER, PEER]}],
       "remote_buffers": [{"rank": PEER, "type": "i", "access_channel_types": ["memory"]},
                          {"rank": PEER, "type": "o", "access_channel_types": ["memory", "port"]}]}""";

  private static final String PLAN =
      "{\"name\": \"x\", \"collective\": \"allgather\", \"protocol\": \"Simple\", \"inplace\": true, \"gpus\": [\n"
          + GPU.replace("ME", "0").replace("PEER", "1")
          + ",\n"
          + GPU.replace("ME", "1").replace("PEER", "0")
          + "], \"max_message_size\": 18446744073709551615}";

  private static Plan read(byte[] json) throws IOException {
    return PlanReader.read(new ByteArrayInputStream(json)).plan();
  }

  private static byte[] write(Plan plan) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PlanWriter.write(plan, out);
    return out.toByteArray();
  }

  private static String refusal(byte[] json) {
    return assertThrows(PlanException.class, () -> Verifier.verify(read(json))).getMessage();
  }

  @Test
  void theDslsFlushDoesNothingAndOursFlushes() throws IOException {
    Verdict verdict = Verifier.verify(read(PLAN.getBytes(UTF_8)));
    assertThat(verdict.faults()).isEmpty();
    assertThat(verdict.warnings().toString()).contains("unflushed");
    assertThat(Verifier.verify(read(write(Samples.plan(Schedules.portAllGather(2, 1))))).warnings())
        .isEmpty();
  }

  @Test
  void whatIsWrittenReadsBackTheSame() throws IOException {
    Plan.Settings settings =
        new Plan.Settings("a \"né\"\\\n", true, 96, true, true, 32, 1L << 63, -2);
    for (Schedule schedule : Samples.all().values()) {
      Plan plan = new Plan(schedule, settings);
      assertThat(read(write(plan))).isEqualTo(plan);
    }
  }

  @Test
  void lineEndsAndAByteOrderMarkChangeNothing() throws IOException {
    String saved = "\ufeff" + PLAN.replace("\n", "\r\n") + "\r\n\r\n";
    assertThat(read(saved.getBytes(UTF_8))).isEqualTo(read(PLAN.getBytes(UTF_8)));
    assertThat(refusal(PLAN.getBytes(UTF_16))).contains("save it as UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "name": "x"             | "name": null             | "name" must be a string, not null
          "name": "x"             | "name": "x", "name": "y" | "name" is given twice
          "inplace": true,        | "inplace": true          | line 1, column 80: not a plan's JSON
          "inplace": true,        | ''                       | lacks "inplace"
          615}                    | 615} {}                  | more text after the plan
          615}                    | 616}                     | line 27, column 94: "max_message_size" must be a whole number from 0 to 2^64-1
          615}                    | 615                      | ends too early
          allgather               | allreduce                | needs 1 and 1 on each
          Simple                  | ll                       | line 1, column 42: the protocol must be Simple or LL
          input_chunks            | inputChunks              | line 2, column 1: this is the old format
          "output_chunks": 2      | "output_chunks": 0       | the loader divides by both
          {"id": 1,               | {"id": 7,                | the loader needs its position, 1
          "signal"                | "glres"                  | lacks "src_buff"
          "signal"                | "Signal"                 | no operation "Signal"
          "signal",               | "signal", "barrier_id":0,| barrier_id does not belong on signal
          "pws",                  | "pws", "reduce_op":"max",| the executor ignores it
          "pws"                   | "rre"                    | a port channel can only put
          "memory", "connected_to"| "switch", "connected_to" | lacks "buffer_type"
          "channel_ids": [1],     | "channel_ids": [2],      | line 4, column 5: rank 0, block 0, operation 0: channel 2 is out of range
          "channel_ids": [1, 0]   | "channel_ids": [1, 2]    | port channel 2 is out of range
          "channel_ids": [1],     | "channel_ids": [-1],     | must be a whole number
          "buffer_id": 0          | "buffer_id": 1           | remote buffer 1 is out of range
          _ids": [1]}             | _ids": [0]}              | remote buffer 0 lacks port
          [1, 1]                  | [1, 2]                   | names rank 2, which is out of range
          [1, 1]                  | [1, 0]                   | names itself
          "index": 1              | "index": 2               | out of range: rank 1's output chunk 2, of 2
          "size": 1               | "size": 0                | at least 1 chunk
          "size": 1}],            | "size": 1.5}],           | not 1.5
          """)
  void badInputIsRefusedWithItsPlaceAndCause(String good, String bad, String message) {
    assertThat(PLAN).contains(good);
    assertThat(refusal(PLAN.replace(good, bad).getBytes(UTF_8))).contains(message);
  }

  @Test
  void anUnknownCollectiveKeepsItsNameAndSizes() throws IOException {
    PlanFile file =
        PlanReader.read(
            new ByteArrayInputStream(
                PLAN.replace("allgather", "test").replace("true", "false").getBytes(UTF_8)));
    assertThat(file.collective()).isEqualTo("test");
    assertThat(file.locateField("collective")).hasValue("line 1, column 15");
    assertThat(file.plan().schedule().collective()).isEqualTo(Collective.OTHER);
    assertThat(file.plan().schedule().outputChunks()).isEqualTo(2);
    assertThat(Verifier.verify(file.plan()).faults()).isEmpty();
  }

  @Test
  void switchChannelsReadBackTheSame() throws IOException {
    for (Schedule schedule : SwitchSamples.all().values()) {
      byte[] json = write(Samples.plan(schedule));
      assertThat(write(read(json))).isEqualTo(json);
      for (int rank = 0; rank < 2; rank++) {
        assertThat(read(json).schedule().ranks().get(rank).blocks().get(0).ops())
            .isEqualTo(schedule.ranks().get(rank).blocks().get(0).ops());
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "ranks":[0,1]           | "ranks":[1]             | must include that rank
          "ranks":[0,1]           | "ranks":[0,1,2]         | names rank 2, which is out of range
          "ranks":[0,1]           | "ranks":[0]             | but rank 1 does not list it
          "buffer_type":"i"       | "buffer_type":"o"       | but rank 1 does not list it
          "switch_channel_id":0   | "switch_channel_id":2   | channel 2 is out of range
          "glres"                 | "glre"                  | so that the DSL fuses them
          "channel_type":"memory"}| "channel_type":"switch"}| has only glres, gstore and gstorepkt
          """)
  void aSwitchChannelThatCannotBeOpenedIsRefused(String good, String bad, String message)
      throws IOException {
    String json = new String(write(Samples.plan(SwitchSamples.sumAndCopy())), UTF_8);
    assertThat(refusal(json.replaceFirst(Pattern.quote(good), bad).getBytes(UTF_8)))
        .contains(message);
  }

  @Test
  void whatIsTooLargeIsRefused() {
    assertThat(refusal(("{\"a\":" + "[".repeat(100_000)).getBytes(UTF_8)))
        .contains("nesting depth");
    String huge =
        PLAN.replace(
            "\"input_chunks\": 1, \"output_chunks\": 2",
            "\"input_chunks\": 1000000000, \"output_chunks\": 2000000000");
    assertThat(refusal(huge.getBytes(UTF_8))).contains("1 to 1048576 chunks");
  }

  /** Any other exception would reach the user as a stack trace. */
  @Test
  void anyNumberOrWordGivesAVerdictOrARefusal() throws IOException {
    List<String> values =
        List.of(
            "0",
            "1",
            "2",
            "3",
            "17",
            "48",
            "2147483647",
            "-1",
            "null",
            "[]",
            "{}",
            "true",
            "\"s\"",
            "\"i\"",
            "\"o\"",
            "\"port\"",
            "\"memory\"",
            "\"none\"",
            "\"get\"",
            "\"put\"",
            "\"ppkt\"",
            "\"rppkt\"",
            "\"recspkt\"",
            "\"copy\"",
            "\"switch\"",
            "\"glres\"",
            "\"gstore\"");
    Pattern value = Pattern.compile("(?<=[:\\[,])(\\d+|false|\"\\w+\"(?!:))");
    Random random = new Random(4);
    int verdicts = 0;
    int refusals = 0;
    for (Schedule schedule :
        Stream.concat(Samples.all().values().stream(), SwitchSamples.all().values().stream())
            .toList()) {
      String json = new String(write(Samples.plan(schedule)), UTF_8);
      List<MatchResult> spots = value.matcher(json).results().toList();
      for (int i = 0; i < Integer.getInteger("kernelgen.mutants", 400); i++) {
        MatchResult spot = spots.get(random.nextInt(spots.size()));
        String changed =
            json.substring(0, spot.start())
                + values.get(random.nextInt(values.size()))
                + json.substring(spot.end());
        try {
          Verifier.verify(read(changed.getBytes(UTF_8)));
          verdicts++;
        } catch (PlanException e) {
          refusals++;
        }
      }
    }
    assertThat(verdicts).isGreaterThan(100);
    assertThat(refusals).isGreaterThan(100);
  }
}
