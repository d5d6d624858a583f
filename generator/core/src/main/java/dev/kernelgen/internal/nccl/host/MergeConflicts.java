package dev.kernelgen.internal.nccl.host;

import dev.kernelgen.internal.nccl.host.Declaration.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds why two host sources can't be compiled as one file, such as a macro or name that would leak
 * from one into the other.
 */
final class MergeConflicts {
  private record Placed(int file, Declaration declaration) {}

  private final List<HostFile> files;
  private final Map<String, List<Placed>> declared = new HashMap<>();
  private final Map<String, BitSet> mentions = new HashMap<>();
  private final Map<String, BitSet> calls = new HashMap<>();
  private final Map<List<Integer>, Optional<String>> judged = new HashMap<>();
  private final BitSet stateful = new BitSet();

  MergeConflicts(List<HostFile> files) {
    this.files = files;
    for (HostFile file : files) {
      for (Declaration declaration : file.declarations().all()) {
        declared
            .computeIfAbsent(declaration.name(), name -> new ArrayList<>(2))
            .add(new Placed(file.index(), declaration));
      }
    }
    for (HostFile file : files) {
      stateful.set(
          file.index(),
          file.declarations().all().stream()
              .anyMatch(
                  one -> one.stateful() && !isPrototype(one) && !isConstantInEffect(one, file)));
    }
  }

  private boolean isPrototype(Declaration declaration) {
    return declaration.kind() == Kind.FUNCTION
        && !declaration.defines()
        && declared.getOrDefault(declaration.name(), List.of()).stream()
            .map(Placed::declaration)
            .anyMatch(other -> other.kind() == Kind.FUNCTION && other.defines());
  }

  /** A variable that only its own file mentions, and only to compare with, never changes. */
  private boolean isConstantInEffect(Declaration declaration, HostFile file) {
    return declaration.kind() != Kind.FUNCTION
        && !file.outline().changed().contains(declaration.name())
        && mentioning(declaration.name()).stream()
            .noneMatch(
                index ->
                    index != file.index() && files.get(index).includeClosure().get(file.index()));
  }

  /** Why a source can share a unit with no other. */
  Optional<String> whyAlone(HostFile source) {
    if (source.includeClosure().cardinality() == 1) {
      return Optional.of("includes none of the checkout's headers");
    }
    // A switch that none of the checkout's headers reads is meant for a system header.
    for (String name : source.outline().switches()) {
      if (FileOutline.isReserved(name) || readers(name, source).isEmpty()) {
        return Optional.of("sets " + name + " before an include");
      }
    }
    return unmergeableReason(source);
  }

  /** Why a source can't come after another in a unit. */
  Optional<String> whyNotAfter(HostFile earlier, HostFile later) {
    BitSet shared = readOnce(earlier, later);
    for (int index : earlier.includeClosure().stream().toArray()) {
      HostFile file = files.get(index);
      Optional<String> clash;
      if (shared.get(index)) {
        // The unit reads this header once, so the two sources would share its variables.
        clash =
            stateful.get(index)
                ? Optional.of(
                    "each needs its own static variables from " + file.path().getFileName())
                : Optional.empty();
      } else if (index == earlier.index()) {
        clash = visibleName(file, later);
      } else {
        clash =
            judged.computeIfAbsent(
                List.of(index, later.index()),
                key ->
                    visibleMacro(file, later)
                        .or(() -> visibleName(file, later))
                        .or(
                            () ->
                                unmergeableReason(file)
                                    .map(reason -> file.path().getFileName() + " " + reason)));
      }
      if (clash.isPresent()) {
        return clash;
      }
    }
    return configures(earlier, later)
        .or(() -> configures(later, earlier))
        .or(() -> visibleSystemMacro(earlier, later))
        .or(() -> configuresSystem(earlier, later))
        .or(() -> configuresSystem(later, earlier));
  }

  /** A header of one source alone may set a macro for the system's headers, which both read. */
  private Optional<String> configuresSystem(HostFile one, HostFile other) {
    BitSet own = (BitSet) one.includeClosure().clone();
    own.andNot(other.includeClosure());
    own.clear(one.index());
    for (int index = own.nextSetBit(0); index >= 0; index = own.nextSetBit(index + 1)) {
      HostFile header = files.get(index);
      // Host code is merged only on Linux.
      if (header.path().endsWith("windows.h")) {
        continue;
      }
      for (String name : header.outline().settings()) {
        boolean foreign = !name.startsWith("NCCL_") && mentioning(name).cardinality() == 1;
        if (FileOutline.isReserved(name) || foreign) {
          return Optional.of(
              header.path().getFileName() + " sets " + name + " for a system header");
        }
      }
    }
    return Optional.empty();
  }

  /** The guarded headers that both sources include, and all that these include in turn. */
  private BitSet readOnce(HostFile earlier, HostFile later) {
    BitSet shared = new BitSet();
    for (int i = later.sureIncludes().nextSetBit(0);
        i >= 0;
        i = later.sureIncludes().nextSetBit(i + 1)) {
      if (earlier.includeClosure().get(i) && files.get(i).outline().guarded()) {
        shared.or(files.get(i).includeClosure());
      }
    }
    return shared;
  }

  /** A source's own macros are restored after it, but those of its headers have to stay. */
  private Optional<String> visibleMacro(HostFile header, HostFile later) {
    return header.outline().touched().stream()
        .filter(name -> mentioning(name).intersects(later.includeClosure()))
        .findFirst()
        .map(name -> visibleIn(later, "macro " + name, header));
  }

  private Optional<String> visibleName(HostFile file, HostFile later) {
    for (Declaration theirs : file.declarations().all()) {
      List<Declaration> ours = visible(theirs.name(), later.includeClosure());
      // A function also joins the overloads that only a system header declares.
      boolean noticed =
          !ours.isEmpty()
              || (theirs.kind() == Kind.FUNCTION
                  && having(calls, theirs.name(), FileOutline::called)
                      .intersects(later.includeClosure()));
      if (noticed && ours.stream().noneMatch(one -> isSame(one, theirs, file, later))) {
        return Optional.of(visibleIn(later, "name " + theirs.name(), file));
      }
    }
    return Optional.empty();
  }

  private static String visibleIn(HostFile later, String what, HostFile from) {
    return what
        + " from "
        + from.path().getFileName()
        + " would be visible in "
        + later.path().getFileName();
  }

  private boolean isSame(Declaration ours, Declaration theirs, HostFile from, HostFile later) {
    return !ours.internal()
        && !theirs.internal()
        && !(ours.defines() && theirs.defines())
        && ours.kind() == theirs.kind()
        && (ours.type().equals(theirs.type())
            || resolved(ours, later).equals(resolved(theirs, from)));
  }

  /** A type with each alias replaced, once, by what it stands for. */
  private List<String> resolved(Declaration declaration, HostFile in) {
    return declaration.type().stream()
        .flatMap(
            word ->
                visible(word, in.includeClosure()).stream()
                    .filter(one -> one.kind() == Kind.ALIAS)
                    .findFirst()
                    .map(Declaration::type)
                    .orElse(List.of(word))
                    .stream())
        .toList();
  }

  /** One source's macro may change a header that the other needs unchanged. */
  private Optional<String> configures(HostFile one, HostFile other) {
    return one.outline().touched().stream()
        .filter(name -> readers(name, one).intersects(other.includeClosure()))
        .findFirst()
        .map(name -> "a header that they share depends on " + name);
  }

  /** System headers are not read, so any of them may define a macro that only this source tests. */
  private Optional<String> visibleSystemMacro(HostFile earlier, HostFile later) {
    return later.outline().tested().stream()
        .filter(name -> !later.outline().touched().contains(name) && readers(name, later).isEmpty())
        .findFirst()
        .filter(name -> !foreignHeaders(later).containsAll(foreignHeaders(earlier)))
        .map(name -> "a system header may define " + name);
  }

  private Set<String> foreignHeaders(HostFile source) {
    Set<String> names = new HashSet<>();
    source.includeClosure().stream()
        .forEach(index -> names.addAll(files.get(index).foreignHeaders()));
    return names;
  }

  private List<Declaration> visible(String name, BitSet includeClosure) {
    List<Declaration> visible = new ArrayList<>(0);
    for (Placed placed : declared.getOrDefault(name, List.of())) {
      if (includeClosure.get(placed.file)) {
        visible.add(placed.declaration);
      }
    }
    return visible;
  }

  /** The headers of a source that have a name in their text. */
  private BitSet readers(String name, HostFile source) {
    BitSet readers = (BitSet) mentioning(name).clone();
    readers.and(source.includeClosure());
    readers.clear(source.index());
    return readers;
  }

  private BitSet mentioning(String name) {
    return having(mentions, name, FileOutline::mentioned);
  }

  private BitSet having(
      Map<String, BitSet> cache, String name, Function<FileOutline, Set<String>> names) {
    return cache.computeIfAbsent(
        name,
        key -> {
          BitSet found = new BitSet();
          files.forEach(
              file -> found.set(file.index(), names.apply(file.outline()).contains(name)));
          return found;
        });
  }

  private static Optional<String> unmergeableReason(HostFile file) {
    return file.outline().unmergeableReason().or(file.declarations()::unmergeableReason);
  }
}
