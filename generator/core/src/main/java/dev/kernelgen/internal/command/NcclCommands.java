package dev.kernelgen.internal.command;

import dev.kernelgen.Result;
import dev.kernelgen.internal.engine.Output;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.nccl.attach.Attach;
import dev.kernelgen.internal.nccl.attach.Attachment;
import dev.kernelgen.internal.nccl.attach.Detach;
import dev.kernelgen.internal.nccl.attach.Refresh;
import dev.kernelgen.internal.nccl.log.Workload;
import dev.kernelgen.internal.nccl.release.Steering;
import dev.kernelgen.internal.options.Arguments;
import dev.kernelgen.internal.options.Environment;
import dev.kernelgen.internal.options.Option;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Io;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Resolves the flags of the commands that exist only for NCCL, and hands them to its packages. */
public final class NcclCommands {
  private NcclCommands() {}

  public static Result attach(Arguments flags, Path checkout) {
    Attach.requireStorable(flags);
    Attachment attachment = new Attachment(Io.realPath(checkout));
    boolean again = flags.given().isEmpty() && attachment.exists();
    Arguments stored = again ? attachment.read() : Arguments.NONE;
    return Attach.to(
        attachment, new Resolver(flags, new Diagnostics()).forAttachment(stored), again);
  }

  public static Result detach(Path checkout) {
    return Detach.from(checkout);
  }

  /** An attached build's flags are its variables. */
  public static Result refresh(
      Path checkout, String build, Path objects, Map<String, String> variables) {
    Refresh refresh = new Refresh(new Attachment(checkout), objects, variables);
    if (build.equals("host")) {
      return refresh.mergeHost();
    }
    Arguments flags =
        Arguments.NONE
            .with(Option.BUILD, build)
            .with(Option.ONLY_FUNCS, variables.getOrDefault("KERNELGEN_ONLY_FUNCS", ""));
    Resolver resolver = new Resolver(Environment.applied(variables, flags), new Diagnostics());
    return refresh.generate(resolver.forAttachment(refresh.begin(build)));
  }

  public static Result select(Arguments flags, List<Path> logs) {
    Diagnostics diagnostics = new Diagnostics();
    List<Inventory> catalogs = new Resolver(flags, diagnostics).forLogs();
    return diagnostics.result(Workload.select(logs, System.in, catalogs, diagnostics), false);
  }

  /** Tells a user who generates for a build of their own what that build must do. */
  public static void explainSteering(Output output, Diagnostics diagnostics) {
    String hostFiles = output.rendered().files().get(Steering.HOST_FILES);
    if (hostFiles != null && output.rendered().files().containsKey(Steering.HEADER)) {
      diagnostics.note(
          "compile NCCL's "
              + String.join(", ", hostFiles.lines().toList())
              + " with '-include "
              + Steering.HEADER
              + "', as attach does, or the library will not link");
    }
  }
}
