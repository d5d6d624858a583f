package dev.kernelgen.cli.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A stand-in NCCL checkout in git, with a Java that counts its starts. */
public final class StandIn {
  public final Path home;
  public final Path root;
  public final Path selection;
  public final Path deviceCatalog;
  public final Path symmetricCatalog;

  public StandIn(Path directory) throws IOException {
    Programs.require("git", "make");
    home = directory.toRealPath();
    root = Trees.copy(Trees.resource("stand-in-checkout"), home.resolve("nccl"));
    Programs.run(
            root,
            "sh",
            "-c",
            "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t")
        .ok();
    // Its scripts are not NCCL's, and python3 can't run them, so its catalogs must vouch for them.
    deviceCatalog =
        Trees.write(home.resolve("device.yaml"), "extends: device\n" + fingerprint("generate.py"));
    symmetricCatalog =
        Trees.write(
            home.resolve("symmetric.yaml"),
            "extends: symmetric\n" + fingerprint("symmetric/generate.py"));
    selection =
        Trees.write(
            home.resolve("only.txt"),
            "coll=AllReduce,Reduce red=sum type=f32,f8e4m3\ncoll=SendRecv\n");
    java("");
    // The launcher script knows a Java's class-data archive by the size of this file.
    Path modules = Files.createDirectory(home.resolve("jdk/lib")).resolve("modules");
    try (RandomAccessFile sparse = new RandomAccessFile(modules.toFile(), "rw")) {
      sparse.setLength(Files.size(Path.of(System.getProperty("java.home"), "lib", "modules")));
    }
  }

  /** Makes the builds' Java run a shell command before it starts. */
  public void java(String before) throws IOException {
    String script =
        """
        #!/bin/sh
        case $1 in -fullversion | --dry-run) exec '%1$s' "$@" ;; esac
        echo start >>'%2$s/java.log'
        %3$s
        exec '%1$s' "$@"
        """;
    Trees.write(home.resolve("jdk/bin/java"), script.formatted(Programs.JAVA, home, before))
        .toFile()
        .setExecutable(true);
  }

  /** Attaches with the selection in {@link #selection}. */
  public Run attach(Object... options) {
    return attachWhole(
        Stream.concat(Stream.of("--only-file", selection), Stream.of(options)).toArray());
  }

  public Run attachWhole(Object... options) {
    Stream<Object> fixed =
        Stream.of("attach", root, "--catalog", deviceCatalog, "--catalog", symmetricCatalog);
    return Programs.kernelgen(home, Stream.concat(fixed, Stream.of(options)).toArray());
  }

  public Run run(Object... command) {
    return Programs.run(root, Map.of("JAVA_HOME", home.resolve("jdk").toString()), command);
  }

  public Run make(Object... arguments) {
    return run(Stream.concat(Stream.of("make", "-j8"), Stream.of(arguments)).toArray());
  }

  /** The compile commands since the last call, each after its source's name. */
  public List<String> commands() throws IOException {
    return drain("compiles.log");
  }

  public List<String> compiled() throws IOException {
    return commands().stream().map(line -> line.split(" ")[0]).toList();
  }

  public int jvmStarts() throws IOException {
    return drain("java.log").size();
  }

  public String library() throws IOException {
    return Files.readString(root.resolve("build/library"), ISO_8859_1);
  }

  public String gitStatus() {
    return Programs.run(root, "git", "status", "--short", "--ignored").ok().out();
  }

  /** Changes the text of one device function, and of nothing else. */
  public void changeOneKernel() throws IOException {
    Trees.write(
        deviceCatalog,
        """
        extends: device
        names:
          changed: {when: {coll: SendRecv}, suffix: SendRecv /* changed */, launcherSuffix: SendRecv, symbol: ncclDevFunc_SendRecv}
        """
            + fingerprint("generate.py"));
  }

  /** The line with which a catalog stands in for a script in src/device that can't be run. */
  public String fingerprint(String script) {
    String digest = Programs.run(root, "sha256sum", "src/device/" + script).ok().out();
    return "fingerprint: '" + digest.substring(0, 64) + "'\n";
  }

  private List<String> drain(String name) throws IOException {
    Path log = home.resolve(name);
    List<String> lines = Files.exists(log) ? Files.readAllLines(log) : List.of();
    Files.deleteIfExists(log);
    return lines;
  }
}
