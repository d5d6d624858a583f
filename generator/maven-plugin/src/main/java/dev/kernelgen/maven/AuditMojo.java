package dev.kernelgen.maven;

import dev.kernelgen.Kernelgen;
import dev.kernelgen.Options;
import dev.kernelgen.Result;
import java.io.File;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Fails where the host can launch a kernel that a GPU doesn't really get. */
@Mojo(
    name = "audit",
    defaultPhase = LifecyclePhase.VERIFY,
    requiresProject = false,
    threadSafe = true)
public final class AuditMojo extends CatalogMojo {
  /** Built files, directories of them, or one NCCL checkout; with none, the catalog is audited. */
  @Parameter(property = "kernelgen.paths")
  private List<File> paths = List.of();

  /** summary, table or json. The default is summary where there are paths, and else table. */
  @Parameter(property = "kernelgen.format")
  private @Nullable String format;

  /** The driver, such as 535.104, or its CUDA version. */
  @Parameter(property = "kernelgen.driver")
  private @Nullable String driver;

  /** What the machines lack, such as multicast,gin. */
  @Parameter(property = "kernelgen.without")
  private @Nullable String without;

  /** A file of known faults, which no longer fail the build. */
  @Parameter(property = "kernelgen.accept")
  private @Nullable File accept;

  /** Writes the faults found to this file, for accept. */
  @Parameter(property = "kernelgen.writeAccept")
  private @Nullable File writeAccept;

  @Override
  Result runOn(Options given) {
    Options options = with(given, Options::without, without);
    options = with(options, Options::driver, driver);
    options = with(options, (all, file) -> all.accept(file.toPath()), accept);
    options = with(options, (all, file) -> all.writeAccept(file.toPath()), writeAccept);
    String usual = paths.isEmpty() ? "table" : "summary";
    return Kernelgen.audit(
        options, paths.stream().map(File::toPath).toList(), format == null ? usual : format);
  }
}
