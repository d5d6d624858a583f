package dev.kernelgen.maven;

import dev.kernelgen.Kernelgen;
import dev.kernelgen.Options;
import dev.kernelgen.Result;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Brings a directory of generated sources up to date. */
@Mojo(
    name = "generate",
    defaultPhase = LifecyclePhase.GENERATE_SOURCES,
    requiresProject = false,
    threadSafe = true)
public final class GenerateMojo extends DirectoryMojo {
  /** Also replaces files that kernelgen didn't write, or that were edited since. */
  @Parameter(property = "kernelgen.force")
  private boolean force;

  @Override
  Result runOn(Options options) {
    return Kernelgen.generate(options.force(force), directory());
  }
}
