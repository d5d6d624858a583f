package dev.kernelgen.internal.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.fasterxml.jackson.core.JsonFactory;
import com.github.difflib.DiffUtils;
import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.text.Io;
import freemarker.template.Template;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * A copy of the running kernelgen, for a project or checkout to keep. Its builds then don't depend
 * on where kernelgen was run from, or on which version is installed later.
 */
public final class ToolCopy {
  /** One class from each jar that the pipeline needs. */
  private static final List<Class<?>> ANCHORS =
      List.of(
          ToolCopy.class,
          dev.kernelgen.schedule.Schedule.class,
          Template.class,
          LoadSettings.class,
          JsonFactory.class,
          DiffUtils.class,
          com.google.re2j.Pattern.class);

  private static final String RUNTIME = "runtime";
  private static final String STAGED_RUNTIME = ".runtime-staged";

  private ToolCopy() {}

  /** The launcher and the jars, by file name. A jar's name changes whenever its bytes do. */
  public static SortedMap<String, byte[]> files(List<Class<?>> alsoNeeded) {
    SortedMap<String, byte[]> files = new TreeMap<>();
    files.put("kernelgen", Io.resource("src/bin/kernelgen").getBytes(UTF_8));
    Stream.concat(ANCHORS.stream(), alsoNeeded.stream())
        .map(ToolCopy::origin)
        .distinct()
        .forEach(
            origin -> {
              try {
                byte[] jar = Files.isDirectory(origin) ? zip(origin) : Files.readAllBytes(origin);
                files.put("kernelgen-" + Io.sha256(jar).substring(0, 12) + ".jar", jar);
              } catch (IOException e) {
                throw Io.failure("read", origin, e);
              }
            });
    return files;
  }

  /**
   * Gives a copy the Java runtime that this kernelgen came with, so that its builds need no other
   * Java. Only the Python wheel has one, beside its launcher; any other kernelgen leaves the copy
   * none.
   */
  public static void copyRuntime(Path directory) {
    Path own = Path.of(System.getProperty("java.home"));
    boolean bundled = own.endsWith(RUNTIME) && Files.isRegularFile(own.resolveSibling("kernelgen"));
    Path copy = directory.resolve(RUNTIME);
    try {
      if (Files.exists(copy) && Files.isSameFile(own, copy)) {
        return;
      }
      removeRuntime(directory);
      if (bundled && !Files.exists(copy, NOFOLLOW_LINKS)) {
        // The launcher takes any runtime that it finds, so half of one must not have that name.
        Path staged = directory.resolve(STAGED_RUNTIME);
        try (Stream<Path> tree = Files.walk(own)) {
          for (Path file : tree.toList()) {
            Files.copy(file, staged.resolve(own.relativize(file)));
          }
        }
        Files.move(staged, copy);
      }
    } catch (IOException e) {
      throw Io.failure("write", copy, e);
    }
  }

  /** The wheel's runtime has a .gitignore. One without it, or a link, is the user's own Java. */
  public static void removeRuntime(Path directory) {
    Io.deleteTree(directory.resolve(STAGED_RUNTIME));
    Path runtime = directory.resolve(RUNTIME);
    Path mark = runtime.resolve(".gitignore");
    if (!Files.isSymbolicLink(runtime)
        && Files.isRegularFile(mark)
        && Io.read(mark).equals("*\n")) {
      Io.deleteTree(runtime);
    }
  }

  private static Path origin(Class<?> anchor) {
    try {
      return Path.of(anchor.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new KernelgenException("can't find the jar of " + anchor.getName(), e);
    }
  }

  private static byte[] zip(Path classes) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes);
        Stream<Path> tree = Files.walk(classes)) {
      for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
        ZipEntry entry = new ZipEntry(classes.relativize(file).toString().replace('\\', '/'));
        entry.setTime(0);
        zip.putNextEntry(entry);
        Files.copy(file, zip);
      }
    }
    return bytes.toByteArray();
  }
}
