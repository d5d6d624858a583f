package dev.kernelgen.internal.project;

import static java.nio.charset.StandardCharsets.UTF_8;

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
