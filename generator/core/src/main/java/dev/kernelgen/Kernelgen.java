package dev.kernelgen;

import dev.kernelgen.internal.audit.Report;
import dev.kernelgen.internal.engine.Engine;
import dev.kernelgen.internal.engine.Output;
import dev.kernelgen.internal.engine.Request;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.layout.Budget;
import dev.kernelgen.internal.measure.Compiler;
import dev.kernelgen.internal.measure.Measure;
import dev.kernelgen.internal.nccl.Attach;
import dev.kernelgen.internal.nccl.Detach;
import dev.kernelgen.internal.nccl.Refresh;
import dev.kernelgen.internal.nccl.Requests;
import dev.kernelgen.internal.nccl.Steering;
import dev.kernelgen.internal.nccl.View;
import dev.kernelgen.internal.nccl.log.Workload;
import dev.kernelgen.internal.options.Choices;
import dev.kernelgen.internal.options.Option;
import dev.kernelgen.internal.project.Starter;
import dev.kernelgen.internal.report.Explanation;
import dev.kernelgen.internal.report.Listing;
import dev.kernelgen.internal.sync.OutputDirectory;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * kernelgen's commands, one method for each. Every one gives a {@link Result}, or throws {@link
 * KernelgenException} on bad input or a failure to read or write.
 */
public final class Kernelgen {
  private Kernelgen() {}

  /** Brings a directory up to date. For CMake, the output is the list of sources. */
  public static Result generate(Options options, Path directory) {
    OutputDirectory target = new OutputDirectory(directory);
    Run run = Run.of(options);
    Output output = run.output();
    output.write(
        run.choices.force() ? target.takingOver() : target,
        run.choices.inputsList(),
        run.diagnostics);
    Steering.explain(output, run.diagnostics);
    return run.diagnostics.result(output.rendered().listing(), false);
  }

  /** Gives a unified diff of what {@link #generate} would change, and changes nothing. */
  public static Result check(Options options, Path directory) {
    OutputDirectory target = new OutputDirectory(directory);
    Run run = Run.of(options);
    Output.Difference difference =
        run.output().compare(target, run.choices.strict(), run.diagnostics);
    return run.diagnostics.result(difference.diff(), difference.found());
  }

  /**
   * Lists the kernels kept, as a {@code table}, {@code names}, {@code files} or {@code json}. The
   * format {@code sources} gives the files to compile, with their flags, as JSON.
   */
  public static Result list(Options options, String format) {
    Listing.Format chosen = Words.parse(Listing.Format.class, "format", format);
    Diagnostics diagnostics = new Diagnostics();
    List<Arrangement> parts = View.of(options.arguments()).arrange(diagnostics);
    diagnostics.note(
        parts.get(0).summary()
            + (parts.size() == 1
                ? ""
                : "; --catalog " + parts.get(1).catalog().origin().family() + " lists the others"));
    return diagnostics.result(Listing.of(parts.get(0), chosen), false);
  }

  /** Says what a call to a kernel does and why, with the catalog lines behind it. */
  public static Result explain(Options options, String symbol) {
    Diagnostics diagnostics = new Diagnostics();
    List<Arrangement> parts = View.of(options.arguments()).arrange(diagnostics);
    return diagnostics.result(Explanation.of(parts, symbol), false);
  }

  /**
   * Compares what the host can launch with what each GPU gets, as a {@code summary}, a {@code
   * table} or {@code json}. The options name the catalog.
   */
  public static Result audit(Options options, String format) {
    return audit(options, List.of(), format);
  }

  /** The same for an NCCL checkout, or for built files: libraries, wheels, directories of them. */
  public static Result audit(Options options, List<Path> paths, String format) {
    return new Audits(options.arguments())
        .run(paths, Words.parse(Report.Format.class, "format", format));
  }

  /**
   * Compiles a sample of the kernels, and writes their costs to a file that the catalog can extend.
   *
   * @param command the project's compiler and its flags; empty for plain {@code nvcc}
   * @param samples how many kernels to compile alone; 0 lets kernelgen choose
   * @param progress is given a line of text for each compile that ends
   */
  public static Result measure(
      Options options, Path costs, List<String> command, int samples, Consumer<String> progress) {
    Compiler compiler = Compiler.of(command);
    Optional<String> implied =
        compiler.architectures().filter(flags -> !options.arguments().has(Option.ARCH));
    Run run = Run.of(implied.map(options::arch).orElse(options).layout("packed"));
    Budget budget = run.choices.budget();
    Measure.into(costs, run.arrangement, compiler, samples, budget, progress)
        .forEach(run.diagnostics::note);
    return run.diagnostics.result("", false);
  }

  /** Lists the built-in catalogs and their releases. */
  public static Result catalogs() {
    return new Diagnostics().result(Listing.builtIns(), false);
  }

  /** Makes an NCCL checkout's own builds use kernelgen. The output is the command to build with. */
  public static Result attach(Options options, Path checkout) {
    return Attach.to(checkout, options.arguments());
  }

  /** Undoes {@link #attach}. */
  public static Result detach(Path checkout) {
    return Detach.from(checkout);
  }

  /**
   * Generates the sources of an attached checkout. Its own builds call this when they need to.
   *
   * @param build {@code make} or {@code cmake}, for the device sources; then {@code host}, for the
   *     units of merged host sources
   * @param objects the directory in which that build compiles the device code
   * @param environment the build's variables, which name its architectures and its toolkit
   */
  public static Result refresh(
      Path checkout, String build, Path objects, Map<String, String> environment) {
    return Refresh.of(checkout, build, objects, environment);
  }

  /**
   * Gives the selection that NCCL's debug logs call for. Of the options, the catalogs and the NCCL
   * release matter: they name a fork's own collectives.
   *
   * @param logs files and directories; the path {@code -} is standard input
   */
  public static Result select(Options options, List<Path> logs) {
    Diagnostics diagnostics = new Diagnostics();
    List<Inventory> catalogs = Requests.forLogs(Choices.parse(options.arguments()), diagnostics);
    return diagnostics.result(Workload.select(logs, System.in, catalogs, diagnostics), false);
  }

  /**
   * Starts a project that has a catalog of its own. The project keeps a copy of the command line,
   * so {@code kernelgen-cli} must be on the class path.
   */
  public static Result init(Path directory) {
    return Starter.init(directory);
  }

  /** The steps that every command on one catalog starts with. */
  private record Run(
      Choices choices, Request request, Arrangement arrangement, Diagnostics diagnostics) {
    static Run of(Options options) {
      Diagnostics diagnostics = new Diagnostics();
      Choices choices = Choices.parse(options.arguments());
      Request request = Requests.forCatalog(choices, diagnostics);
      return new Run(choices, request, Engine.arrange(request, diagnostics).get(0), diagnostics);
    }

    Output output() {
      return Output.of(request, arrangement);
    }
  }
}
