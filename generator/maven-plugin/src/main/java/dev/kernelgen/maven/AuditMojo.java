package dev.kernelgen.maven;

import dev.kernelgen.Kernelgen;
import dev.kernelgen.Options;
import dev.kernelgen.Result;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Fails where the host can launch a kernel that a GPU doesn't really get. */
@Mojo(
    name = "audit",
    defaultPhase = LifecyclePhase.VERIFY,
    requiresProject = false,
    threadSafe = true)
public final class AuditMojo extends CatalogMojo {
  /** table or json. */
  @Parameter(property = "kernelgen.format", defaultValue = "table")
  private String format;

  @Override
  Result runOn(Options options) {
    return Kernelgen.audit(options, format);
  }
}
