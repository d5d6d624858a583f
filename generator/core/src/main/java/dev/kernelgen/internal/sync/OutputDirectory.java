package dev.kernelgen.internal.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.kernel.FileNames;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Writes and deletes the files of an output directory, by one rule: a file is replaced or deleted
 * only if the {@link Manifest} shows that kernelgen wrote it, as it is now, for the same owner.
 *
 * <p>New text is staged in hidden files, and renamed into place only when all of it is on disk. The
 * manifest covers both the old and the new files while that goes on, so the run after a killed one
 * still knows what is ours.
 */
public final class OutputDirectory {
  public static final String MANIFEST = Manifest.NAME;

  private static final String STAGED = ".kernelgen-staged-";
  private static final int NAMES_SHOWN = 3;

  private final Path directory;

  /** Whether the rule is off for all files. */
  private final boolean forced;

  /** The files for which it is off in any case. */
  private final Set<String> takenOver;

  public OutputDirectory(Path directory) {
    this(directory, false, Set.of());
    requireDirectory(directory);
  }

  private OutputDirectory(Path directory, boolean forced, Set<String> takenOver) {
    this.directory = directory;
    this.forced = forced;
    this.takenOver = takenOver;
  }

  /** This directory, in which an output replaces whatever has its name, whoever wrote that. */
  public OutputDirectory takingOver() {
    return new OutputDirectory(directory, true, takenOver);
  }

  /** The same for these files only, such as settings that people are meant to edit. */
  public OutputDirectory takingOver(String... names) {
    return new OutputDirectory(directory, forced, Set.of(names));
  }

  /** Refuses a path that is not a directory and can't become one. */
  public static void requireDirectory(Path directory) {
    if (directory.toString().isEmpty()) {
      throw Fail.because("the output path is empty", "name a directory");
    } else if (Files.exists(directory) && !Files.isDirectory(directory)) {
      throw Fail.because(directory + " is a file, not a directory", "name another output path");
    }
  }

  public static SortedMap<String, byte[]> encode(Map<String, String> files) {
    SortedMap<String, byte[]> bytes = new TreeMap<>();
    files.forEach((name, text) -> bytes.put(name, text.getBytes(UTF_8)));
    return bytes;
  }

  public Path path() {
    return directory;
  }

  /** The names of the files that kernelgen wrote here. */
  public Set<String> ours() {
    return Manifest.read(directory).names();
  }

  /** The way from here to a file, as one line of text. */
  String pathTo(Path file) {
    Path from = Io.target(directory);
    Path to = Io.target(file);
    Path way = Objects.equals(from.getRoot(), to.getRoot()) ? from.relativize(to) : to;
    return way.toString().replace('\n', ' ').strip();
  }

  /**
   * The visible files here and below that are neither wanted nor ours. A directory that has a
   * manifest of its own belongs to another catalog.
   */
  public List<String> strays(Set<String> wanted) {
    Set<String> known = new HashSet<>(wanted);
    known.addAll(ours());
    List<String> strays = new ArrayList<>();
    try {
      if (Files.isDirectory(directory)) {
        collectStrays(directory, "", known, strays);
      }
    } catch (IOException e) {
      throw Io.failure("read", directory, e);
    }
    return strays;
  }

  private static void collectStrays(
      Path folder, String prefix, Set<String> known, List<String> strays) throws IOException {
    for (Path entry : entries(folder).stream().sorted().toList()) {
      String name = prefix + entry.getFileName();
      if (entry.getFileName().toString().startsWith(".") || known.contains(name)) {
        continue;
      }
      if (!Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
        strays.add(name);
      } else if (!Files.exists(entry.resolve(Manifest.NAME))) {
        collectStrays(entry, name + "/", known, strays);
      }
    }
  }

  /** What {@link #sync} would do. */
  public Changes compare(SortedMap<String, byte[]> files) {
    try {
      return Changes.of(directory, files, Manifest.read(directory));
    } catch (IOException e) {
      throw Io.failure("read", directory, e);
    }
  }

  /** Brings up to date a directory that only one command ever writes. */
  public Changes sync(SortedMap<String, byte[]> files) {
    return sync(files, Owner.UNKNOWN, Optional.empty(), "");
  }

  /**
   * Brings the directory and its list up to date, or refuses and changes nothing.
   *
   * @param otherFix ends the advice of a refusal, if the command has a way past it
   */
  public Changes sync(
      SortedMap<String, byte[]> files, Owner owner, Optional<ListFile> list, String otherFix) {
    try {
      Optional<Plan> first = planWithoutLock(files, owner, list);
      if (first.isPresent() && isCurrent(first.get())) {
        list.ifPresent(ListFile::write);
        return first.get().changes;
      }
      // A refusal should leave nothing behind. With no lock file, no other run has misled us.
      if (first.isPresent()) {
        Optional<KernelgenException> refusal = refusal(first.get(), otherFix);
        if (refusal.isPresent() && !Files.exists(directory.resolve(DirectoryLock.NAME))) {
          throw refusal.get();
        }
      }
      return DirectoryLock.hold(
          directory,
          () -> {},
          () -> {
            Plan plan = plan(files, owner, list);
            Optional<KernelgenException> refusal = refusal(plan, otherFix);
            if (refusal.isPresent()) {
              throw refusal.get();
            }
            carryOut(plan);
            return plan.changes;
          });
    } catch (IOException e) {
      throw Io.failure("write", directory, e);
    }
  }

  /** Keeps other runs out of the directory during some work, and says if it must wait for one. */
  public <T> T whileLocked(Runnable waiting, Supplier<T> work) {
    try {
      return DirectoryLock.hold(directory, waiting, work::get);
    } catch (IOException e) {
      throw Io.failure("write", directory, e);
    }
  }

  /** Deletes what is still as kernelgen wrote it, and the directory too if that empties it. */
  public void remove() {
    if (!Files.isDirectory(directory)) {
      return;
    }
    try {
      DirectoryLock.hold(directory, () -> {}, this::removeOurs);
      if (!Files.isSymbolicLink(directory)) {
        Files.deleteIfExists(directory);
      }
    } catch (DirectoryNotEmptyException e) {
      // It holds the user's files, or those of a run that was waiting for the lock.
    } catch (IOException e) {
      throw Io.failure("delete", directory, e);
    }
  }

  private List<String> removeOurs() throws IOException {
    Manifest manifest = Manifest.read(directory);
    Changes changes = Changes.of(directory, new TreeMap<>(), manifest);
    List<String> going = new ArrayList<>(changes.deleted());
    going.removeAll(Set.copyOf(protectedFiles(changes)));
    going.addAll(List.of(Manifest.NAME, Manifest.RECORD, DirectoryLock.NAME));
    discardStaged();
    for (String name : going) {
      Files.deleteIfExists(directory.resolve(name));
    }
    new Subdirectories(directory).prune(manifest.names());
    return going;
  }

  /** The step from what the directory holds to what it should hold. */
  private record Plan(
      SortedMap<String, byte[]> files,
      Optional<ListFile> list,
      Manifest before,
      Manifest after,
      Changes changes) {}

  private Plan plan(SortedMap<String, byte[]> files, Owner owner, Optional<ListFile> list)
      throws IOException {
    Manifest before = Manifest.read(directory);
    // The lists of earlier runs stay ours, though this run doesn't write them.
    SortedMap<String, List<String>> checksums = new TreeMap<>(before.checksums());
    checksums.keySet().removeIf(name -> !name.startsWith(ListFile.KEY));
    files.forEach((name, bytes) -> checksums.put(name, List.of(Manifest.checksum(bytes))));
    list.ifPresent(one -> checksums.put(one.key(this), List.of(Manifest.checksum(one.bytes()))));
    Manifest after = new Manifest(new TreeSet<>(files.keySet()), owner, checksums);
    return new Plan(files, list, before, after, Changes.of(directory, files, before));
  }

  /** Looks without the lock, so that a directory that is up to date may be read-only. */
  private Optional<Plan> planWithoutLock(
      SortedMap<String, byte[]> files, Owner owner, Optional<ListFile> list) throws IOException {
    try {
      return Optional.of(plan(files, owner, list));
    } catch (NoSuchFileException e) {
      // Another run has just deleted a file.
      return Optional.empty();
    }
  }

  private boolean isCurrent(Plan plan) throws IOException {
    return plan.changes.isEmpty()
        && Files.isDirectory(directory)
        && plan.before.names().equals(plan.after.names())
        && (Arrays.equals(plan.before.recordText(), plan.after.recordText())
            || !Files.isWritable(directory))
        && (plan.list.isEmpty() || !plan.list.get().isForeign(this, plan.before))
        && staged().isEmpty();
  }

  /** Why the plan would lose something, if it would. */
  private Optional<KernelgenException> refusal(Plan plan, String otherFix) throws IOException {
    if (forced) {
      return Optional.empty();
    }
    Owner owner = plan.before.owner();
    List<String> foreign = protectedFiles(plan.changes);
    if (!plan.changes.isEmpty()
        && plan.list.filter(list -> list.isGluesAgain(this, plan.before)).isEmpty()
        && !owner.allows(plan.after.owner(), Io.target(directory))
        && plan.before.names().stream().map(directory::resolve).anyMatch(Files::exists)) {
      return Optional.of(
          Fail.at(
              directory,
              "it holds the files of "
                  + owner.describe(Io.target(directory))
                  + ", which would be lost",
              "give each catalog a directory of its own" + otherFix));
    } else if (!foreign.isEmpty()) {
      List<String> others = foreign.subList(1, foreign.size());
      return Optional.of(
          Fail.at(
              directory.resolve(foreign.get(0)),
              whyForeign(foreign.get(0), plan)
                  + (others.isEmpty() ? "" : "; so would " + Words.some(others, NAMES_SHOWN)),
              (others.isEmpty() ? "move it away" : "move them away") + otherFix));
    } else if (plan.list.isPresent() && plan.list.get().isForeign(this, plan.before)) {
      return Optional.of(
          Fail.at(
              plan.list.get().path(),
              "it exists, and is not a list that kernelgen wrote for " + directory,
              "give --inputs a new file, delete this one if it is an old list" + otherFix));
    }
    return Optional.empty();
  }

  private String whyForeign(String name, Plan plan) {
    if (plan.before.lostChecksumOf(name)) {
      return Manifest.RECORD + " is gone, so it may have edits, which would be lost";
    }
    String cause =
        Files.isSymbolicLink(directory.resolve(name))
            ? "it is a link that kernelgen didn't make"
            : plan.before.names().contains(name)
                ? "it was edited after kernelgen wrote it"
                : "kernelgen didn't write it";
    return cause + ", and it would be lost";
  }

  private List<String> protectedFiles(Changes changes) {
    return changes.foreign().stream().filter(name -> !forced && !takenOver.contains(name)).toList();
  }

  private void carryOut(Plan plan) throws IOException {
    Changes changes = plan.changes;
    Manifest during = plan.before.during(plan.after);
    try {
      discardStaged();
      for (String name : changes.written()) {
        stage(name, requireNonNull(plan.files.get(name)));
      }
      stage("-during", during);
      stage("-after", plan.after);
      // A name with no checksum counts as an earlier release's file, so checksums come first and go
      // last.
      publish("-during" + Manifest.RECORD, Manifest.RECORD);
      publish("-during" + Manifest.NAME, Manifest.NAME);
      // Deleting first keeps a file whose name changes only in case, where case is ignored.
      for (String name : changes.deleted()) {
        Files.deleteIfExists(directory.resolve(name));
      }
      new Subdirectories(directory)
          .prune(during.names().stream().filter(name -> !plan.files.containsKey(name)).toList());
      for (String name : changes.written()) {
        publish(name, name);
      }
      plan.list.ifPresent(ListFile::write);
      publish("-after" + Manifest.NAME, Manifest.NAME);
      publish("-after" + Manifest.RECORD, Manifest.RECORD);
    } finally {
      discardStaged();
    }
  }

  private void stage(String step, Manifest manifest) throws IOException {
    stage(step + Manifest.RECORD, manifest.recordText());
    stage(step + Manifest.NAME, manifest.namesText());
  }

  private void stage(String name, byte[] bytes) throws IOException {
    Files.write(stagedAs(name), bytes, StandardOpenOption.CREATE_NEW);
  }

  private void publish(String staged, String name) throws IOException {
    for (String folder : FileNames.folders(name)) {
      Files.createDirectories(directory.resolve(folder));
    }
    Files.move(stagedAs(staged), directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  /** All files are staged at the top, where the next run looks for what a killed one left. */
  private Path stagedAs(String name) {
    return directory.resolve(STAGED + name.replace('/', '%'));
  }

  private void discardStaged() throws IOException {
    for (Path file : staged()) {
      Files.delete(file);
    }
  }

  private List<Path> staged() throws IOException {
    return entries(directory).stream()
        .filter(path -> path.getFileName().toString().startsWith(STAGED))
        .toList();
  }

  private static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    }
  }
}
