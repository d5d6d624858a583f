package dev.kernelgen.internal.nccl;

import dev.kernelgen.internal.audit.Audit;
import dev.kernelgen.internal.audit.Auditor;
import dev.kernelgen.internal.audit.Lacking;
import dev.kernelgen.internal.catalog.Origin;
import dev.kernelgen.internal.engine.Engine;
import dev.kernelgen.internal.engine.Output;
import dev.kernelgen.internal.engine.Request;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.options.Arguments;
import dev.kernelgen.internal.options.Choices;
import dev.kernelgen.internal.options.Option;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What {@code list}, {@code explain} and {@code audit} look at: the catalog that the options name,
 * or a checkout's two catalogs with the options of its attachment.
 *
 * @param families those of a checkout's catalogs that the user asked about
 * @param notes where the options came from, if not from the user
 */
public record View(
    Arguments arguments, Optional<Path> checkout, List<String> families, List<String> notes) {
  /** One of these replaces the attachment's whole selection, rather than adding to it. */
  private static final Set<String> SELECTION = Set.of("only", "only-file", "preset");

  /** Follows the attached checkout that {@code --nccl} names, or else the one that we are in. */
  public static View of(Arguments given) {
    Optional<Path> attached =
        given
            .one(Option.NCCL)
            .map(named -> Stream.of(Path.of(named)))
            .orElseGet(
                () ->
                    Stream.iterate(
                        Path.of("").toAbsolutePath(), dir -> dir != null, Path::getParent))
            .filter(directory -> new Attachment(directory).exists())
            .findFirst();
    return attached.isPresent() && given.all(Option.CATALOG).stream().allMatch(View::isFamily)
        ? ofCheckout(attached.get(), given)
        : new View(given, Optional.empty(), List.of(), List.of());
  }

  /** Whether a directory is NCCL's source, and not just somewhere that holds built files. */
  public static boolean isCheckout(Path directory) {
    return Checkout.files(directory).stream().anyMatch(Files::exists);
  }

  public static View ofCheckout(Path root, Arguments given) {
    List<String> named = given.all(Option.CATALOG);
    List<String> families = named.stream().filter(View::isFamily).map(Words::lower).toList();
    Arguments own =
        given.with(Option.CATALOG, named.stream().filter(name -> !isFamily(name)).toList());
    Attachment attachment = new Attachment(root);
    return new View(
        attachment.exists() ? over(attachment.read(), own) : own,
        Optional.of(root),
        families.isEmpty() ? Checkout.FAMILIES : families,
        List.of(
            attachment.exists()
                ? "these are the options with which " + root + " is attached"
                : root + " is not attached, so its builds use NCCL's own scripts"));
  }

  /** The catalogs, selected and laid out; the one that is the default elsewhere comes first. */
  public List<Arrangement> arrange(Diagnostics diagnostics) {
    notes.forEach(diagnostics::note);
    List<Arrangement> parts = parts(request(Choices.parse(arguments), diagnostics), diagnostics);
    return parts.size() == 1 ? parts : List.of(parts.get(1), parts.get(0));
  }

  /** Adds to the notes whatever it has to assume. */
  public List<Audit> audit(Lacking lacking, List<String> said, Diagnostics diagnostics) {
    said.addAll(notes);
    Arguments actual = withLastBuild(said, diagnostics);
    Choices choices = Choices.parse(actual);
    Request request = request(choices, diagnostics);
    Origin origin = request.parts().get(0).inventory().catalog().origin();
    if (checkout.isEmpty() && !actual.has(Option.NCCL) && !actual.has(Option.CATALOG)) {
      said.add(
          "this is the default catalog, "
              + origin
              + "; to audit your own NCCL, name its checkout or its library");
    }
    if (!actual.has(Option.ARCH) && Checkout.FAMILIES.contains(origin.family())) {
      Optional<String> list =
          DefaultArchitectures.of(
              origin.release(), choices.settings().build(), choices.toolchain().cuda());
      if (list.isPresent()) {
        said.add("NCCL's own default architectures are assumed: " + list.get() + " (--arch)");
        choices = Choices.parse(actual.with(Option.ARCH, list.get()));
        request = request(choices, diagnostics);
      }
    }
    List<Arrangement> parts = parts(request, diagnostics);
    lacking.check(parts.stream().map(Arrangement::catalog).toList());
    List<Audit> audits = new ArrayList<>();
    for (Arrangement part : parts) {
      // It is rendered too, since a catalog that generate would refuse must not pass.
      Output.of(request, part);
      audits.add(new Auditor(part.selection(), lacking).audit(choices.gpus()));
    }
    return audits;
  }

  /** Says whether an attachment's last build used its options, and takes what they leave open. */
  private Arguments withLastBuild(List<String> said, Diagnostics diagnostics) {
    Optional<Attachment> attached = checkout.map(Attachment::new).filter(Attachment::exists);
    if (attached.isEmpty()) {
      return arguments;
    }
    Attachment attachment = attached.get();
    for (Path build : attachment.stockCmakeBuilds()) {
      said.add("the CMake build in " + build + " does not use them");
      diagnostics.warn(
          build, "this was configured without the attachment", "run cmake on it again");
    }
    Optional<LastBuild> last = LastBuild.of(attachment);
    Optional<String> difference = last.flatMap(build -> build.difference(attachment.read()));
    if (last.isEmpty()) {
      said.add("no build has used them yet");
    } else if (difference.isEmpty()) {
      said.add("the last build, in " + last.get().directory().objects() + ", used them");
    } else {
      said.add("the last build did not use them: " + difference.get());
      diagnostics.warn(
          last.get().directory().objects(),
          "this build is not what the audit describes",
          "build again, or audit the library itself");
    }
    return last.map(build -> build.complete(arguments)).orElse(arguments);
  }

  private Request request(Choices choices, Diagnostics diagnostics) {
    if (checkout.isEmpty()) {
      return Requests.forCatalog(choices, diagnostics);
    }
    boolean attached = new Attachment(checkout.get()).exists();
    return Requests.forCheckout(
        Checkout.read(checkout.get()), attached ? choices.whenAttached() : choices, diagnostics);
  }

  private List<Arrangement> parts(Request request, Diagnostics diagnostics) {
    return Engine.arrange(request, diagnostics).stream()
        .filter(part -> checkout.isEmpty() || families.contains(part.catalog().origin().family()))
        .toList();
  }

  private static Arguments over(Arguments stored, Arguments given) {
    boolean selects = given.given().keySet().stream().anyMatch(View::isSelection);
    Arguments merged = stored;
    for (Option option : Option.values()) {
      if (given.has(option) || (selects && isSelection(option))) {
        merged = merged.with(option, given.all(option));
      }
    }
    return merged;
  }

  private static boolean isSelection(Option option) {
    return SELECTION.contains(Words.spelling(option));
  }

  private static boolean isFamily(String catalog) {
    return Checkout.FAMILIES.contains(Words.lower(catalog));
  }
}
