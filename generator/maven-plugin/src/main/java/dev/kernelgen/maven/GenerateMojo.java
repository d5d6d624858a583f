package dev.kernelgen.maven;

import dev.kernelgen.Kernelgen;
import dev.kernelgen.Options;
import dev.kernelgen.Result;
import java.io.File;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Brings a directory of generated sources up to date. */
@Mojo(
    name = "generate",
    defaultPhase = LifecyclePhase.GENERATE_SOURCES,
    requiresProject = false,
    threadSafe = true)
public final class GenerateMojo extends CatalogMojo {
  /** The output directory. */
  @Parameter(property = "kernelgen.directory", defaultValue = "target/generated-sources/kernelgen")
  private File directory;

  @Override
  Result runOn(Options options) {
    return Kernelgen.generate(options, directory.toPath());
  }
}
