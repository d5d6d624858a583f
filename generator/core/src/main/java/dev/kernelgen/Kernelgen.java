package dev.kernelgen;

import dev.kernelgen.internal.Pipeline;
import dev.kernelgen.internal.audit.Audit;
import dev.kernelgen.internal.audit.AuditReport;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.nccl.Attach;
import dev.kernelgen.internal.nccl.Detach;
import dev.kernelgen.internal.render.Rendered;
import dev.kernelgen.internal.render.Renderer;
import dev.kernelgen.internal.report.Explanation;
import dev.kernelgen.internal.report.Listing;
import dev.kernelgen.internal.sync.Changes;
import dev.kernelgen.internal.sync.Diff;
import dev.kernelgen.internal.sync.OutputDirectory;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Path;

/**
 * kernelgen's commands. Each throws {@link KernelgenException} on bad input, or a failure to read
 * or write. This package is the whole public API.
 */
public final class Kernelgen {
  private Kernelgen() {}

  /** Brings a directory up to date. For CMake, the output is the list of sources. */
  public static Result generate(Options options, Path directory) {
    OutputDirectory output = new OutputDirectory(directory);
    Pipeline pipeline = new Pipeline(options.request());
    Arrangement arrangement = pipeline.arrange();
    Rendered rendered = Renderer.render(arrangement);
    pipeline.writeInputs(arrangement, rendered);
    pipeline.sync(arrangement, rendered, output);
    return new Result(rendered.listing(), pipeline.messages(), false);
  }

  /** Gives a unified diff of what {@link #generate} would change, and changes nothing. */
  public static Result check(Options options, Path directory) {
    OutputDirectory output = new OutputDirectory(directory);
    Pipeline pipeline = new Pipeline(options.request());
    Rendered rendered = Renderer.render(pipeline.arrange());
    Changes changes = output.compare(OutputDirectory.encode(rendered.files()));
    int stale = changes.written().size() + changes.deleted().size();
    pipeline.say(
        directory
            + (stale == 0
                ? " is up to date"
                : " has " + Words.count(stale, "stale file") + "; run generate"));
    return new Result(
        Diff.of(directory, changes, rendered.files()), pipeline.messages(), stale > 0);
  }

  /** Lists the kernels kept, as a {@code table}, {@code names}, {@code files} or {@code json}. */
  public static Result list(Options options, String format) {
    Listing.Format chosen = Words.parse(Listing.Format.class, "format", format);
    Pipeline pipeline = new Pipeline(options.request());
    Arrangement arrangement = pipeline.arrange();
    pipeline.say(arrangement.summary());
    return new Result(Listing.of(arrangement, chosen), pipeline.messages(), false);
  }

  /** Says why a kernel is kept or dropped, with the catalog lines behind it. */
  public static Result explain(Options options, String symbol) {
    Pipeline pipeline = new Pipeline(options.request());
    return new Result(Explanation.of(pipeline.arrange(), symbol), pipeline.messages(), false);
  }

  /**
   * Compares what the host can launch with what each GPU gets, as a {@code table} or {@code json}.
   */
  public static Result audit(Options options, String format) {
    AuditReport.Format chosen = Words.parse(AuditReport.Format.class, "format", format);
    Pipeline pipeline = new Pipeline(options.request());
    Arrangement arrangement = pipeline.arrange();
    // A catalog that generate would refuse must not pass.
    Renderer.render(arrangement);
    Audit audit = pipeline.audit(arrangement);
    pipeline.say(AuditReport.summary(audit));
    return new Result(
        AuditReport.of(audit, chosen), pipeline.messages(), !audit.faults().isEmpty());
  }

  /** Makes an NCCL checkout's own builds use kernelgen. The output is the command to build with. */
  public static Result attach(Options options, Path checkout) {
    return Attach.to(checkout, options.request());
  }

  /** Undoes {@link #attach}. */
  public static Result detach(Path checkout) {
    return Detach.from(checkout);
  }
}
