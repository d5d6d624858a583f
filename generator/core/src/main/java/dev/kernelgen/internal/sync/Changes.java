package dev.kernelgen.internal.sync;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * How a directory differs from the files that it should hold.
 *
 * @param written files that are missing or differ
 * @param deleted files of ours that are no longer wanted
 * @param foreign those of both that exist and are not as kernelgen wrote them
 */
public record Changes(List<String> written, List<String> deleted, List<String> foreign) {
  static Changes of(Path directory, SortedMap<String, byte[]> files, Manifest manifest)
      throws IOException {
    Subdirectories folders = new Subdirectories(directory);
    List<String> deleted =
        manifest.names().stream()
            .filter(name -> !files.containsKey(name) && folders.reaches(name))
            .filter(name -> Files.isRegularFile(directory.resolve(name)))
            .toList();
    Set<String> stale = Set.copyOf(deleted);
    folders.requireRoom(files.keySet(), stale);
    List<String> written = new ArrayList<>();
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Path path = directory.resolve(file.getKey());
      if (Files.isDirectory(path) && !folders.holdsOnly(path, stale)) {
        throw Fail.because("can't write " + path + ": it is a directory", "move it away");
      }
      if (!Files.isRegularFile(path)
          || Files.size(path) != file.getValue().length
          || !Arrays.equals(Files.readAllBytes(path), file.getValue())) {
        written.add(file.getKey());
      }
    }
    List<String> foreign = new ArrayList<>();
    for (String name : Stream.concat(written.stream(), deleted.stream()).toList()) {
      Path path = directory.resolve(name);
      if (Files.exists(path, NOFOLLOW_LINKS)
          && !Files.isDirectory(path, NOFOLLOW_LINKS)
          && !manifest.wrote(name, path)) {
        foreign.add(name);
      }
    }
    return new Changes(List.copyOf(written), deleted, List.copyOf(foreign));
  }

  public boolean isEmpty() {
    return written.isEmpty() && deleted.isEmpty();
  }

  @Override
  public String toString() {
    if (isEmpty()) {
      return "up to date";
    }
    return "wrote "
        + Words.count(written.size(), "file")
        + (deleted.isEmpty() ? "" : ", deleted " + deleted.size());
  }
}
