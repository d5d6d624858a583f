package dev.kernelgen.maven;

import dev.kernelgen.Kernelgen;
import dev.kernelgen.Options;
import dev.kernelgen.Result;
import java.io.File;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Fails, with a diff, where generate would change a directory. */
@Mojo(
    name = "check",
    defaultPhase = LifecyclePhase.VERIFY,
    requiresProject = false,
    threadSafe = true)
public final class CheckMojo extends CatalogMojo {
  /** The output directory. */
  @Parameter(property = "kernelgen.directory", defaultValue = "target/generated-sources/kernelgen")
  private File directory;

  @Override
  Result runOn(Options options) {
    return Kernelgen.check(options, directory.toPath());
  }
}
