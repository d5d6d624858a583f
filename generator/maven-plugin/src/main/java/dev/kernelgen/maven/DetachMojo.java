package dev.kernelgen.maven;

import dev.kernelgen.Kernelgen;
import dev.kernelgen.Options;
import dev.kernelgen.Result;
import java.io.File;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Undoes the attach goal. */
@Mojo(name = "detach", requiresProject = false, threadSafe = true)
public final class DetachMojo extends KernelgenMojo {
  /** The top of an NCCL source tree. */
  @Parameter(property = "kernelgen.checkout", required = true)
  private File checkout;

  @Override
  Result run(Options options) {
    return Kernelgen.detach(checkout.toPath());
  }
}
