package dev.kernelgen.maven;

import dev.kernelgen.Options;
import dev.kernelgen.Result;
import java.nio.file.Files;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** The parameters of the goals that work on one catalog. */
abstract class CatalogMojo extends KernelgenMojo {
  /** An NCCL release, or a checkout's path. */
  @Parameter(property = "kernelgen.nccl")
  private @Nullable String nccl;

  /** linux or windows. */
  @Parameter(property = "kernelgen.os")
  private @Nullable String os;

  /** NCCL's ONLY_FUNCS. */
  @Parameter(property = "kernelgen.onlyFuncs")
  private @Nullable String onlyFuncs;

  abstract Result runOn(Options options);

  @Override
  final Result run(Options options) {
    Options release =
        with(options, (all, name) -> all.nccl(inProject(name, Files::isDirectory)), nccl);
    return runOn(with(with(release, Options::os, os), Options::onlyFuncs, onlyFuncs));
  }
}
