package dev.kernelgen.internal.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kernelgen.Result;
import dev.kernelgen.internal.sync.OutputDirectory;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;

/** Starts a project that has a catalog of its own. */
public final class ProjectStarter {
  private static final String TOOL = "kernelgen";
  private static final List<String> USER_FILES =
      List.of("catalog.yaml", "elementwise.cuh", "main.cu", "Makefile", "CMakeLists.txt");
  private static final List<String> GLUE =
      List.of(
          "src/make/kernelgen.mk", "src/cmake/Kernelgen.cmake", "templates/catalog.schema.json");

  /** One class from each further jar that the project's builds run. */
  private static final List<String> COMMAND_LINE =
      List.of("dev.kernelgen.cli.Main", "picocli.CommandLine");

  private ProjectStarter() {}

  /**
   * Writes the project, or finishes one that a failed run began. It replaces nothing of the user's.
   */
  public static Result init(Path directory) {
    OutputDirectory.requireDirectory(directory);
    List<String> taken =
        Stream.concat(USER_FILES.stream(), Stream.of(TOOL))
            .filter(name -> Files.exists(directory.resolve(name), LinkOption.NOFOLLOW_LINKS))
            .filter(name -> !isOurs(directory, name))
            .toList();
    if (!taken.isEmpty()) {
      throw Fail.because(
          directory + " already has " + String.join(", ", taken), "name a new directory");
    }
    SortedMap<String, byte[]> tool =
        ToolCopy.files(COMMAND_LINE.stream().<Class<?>>map(ProjectStarter::load).toList());
    GLUE.forEach(
        path ->
            tool.put(Path.of(path).getFileName().toString(), Io.resource(path).getBytes(UTF_8)));
    new OutputDirectory(directory.resolve(TOOL)).sync(tool);
    ToolCopy.copyRuntime(directory.resolve(TOOL));
    USER_FILES.forEach(name -> Io.replace(directory.resolve(name), text(name)));
    Diagnostics diagnostics = new Diagnostics();
    diagnostics.note(
        "started a project in "
            + directory
            + "; there, run 'make run', or 'cmake -B build && cmake --build build'");
    return diagnostics.result("", false);
  }

  /** Whether an entry holds only what an earlier {@code init} wrote. */
  private static boolean isOurs(Path directory, String name) {
    Path path = directory.resolve(name);
    if (name.equals(TOOL)) {
      OutputDirectory tool =
          Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) ? new OutputDirectory(path) : null;
      return tool != null
          && (tool.ours().contains(TOOL)
              || (tool.ours().isEmpty() && tool.strays(Set.of()).isEmpty()));
    }
    return Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS) && text(name).equals(Io.read(path));
  }

  private static String text(String name) {
    return Io.resource("src/starter/" + name);
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(name, false, ProjectStarter.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw Fail.at(
          "",
          "a project keeps a copy of the command line, which is not here",
          "add kernelgen-cli to the class path",
          e);
    }
  }
}
