package dev.kernelgen;

import dev.kernelgen.internal.Option;
import dev.kernelgen.internal.Request;
import java.nio.file.Path;

/**
 * The options of a run. Each method gives a new object, and means what the command line's option of
 * the same name means.
 */
public final class Options {
  private final Request request;

  private Options(Request request) {
    this.request = request;
  }

  /** The {@code symmetric} catalog of NCCL 2.27.3, as NCCL's own script writes it for Make. */
  public static Options defaults() {
    return new Options(Request.EMPTY);
  }

  /** Adds a built-in catalog's name or a file. Only {@code attach} takes more than one. */
  public Options catalog(String nameOrFile) {
    return new Options(request.plus(Option.CATALOG, nameOrFile));
  }

  public Options nccl(String releaseOrCheckout) {
    return with(Option.NCCL, releaseOrCheckout);
  }

  /** {@code make} or {@code cmake}. */
  public Options build(String system) {
    return with(Option.BUILD, system);
  }

  /** {@code linux} or {@code windows}. */
  public Options os(String system) {
    return with(Option.OS, system);
  }

  /** {@code reference} or {@code packed}. */
  public Options layout(String layout) {
    return with(Option.LAYOUT, layout);
  }

  public Options jobs(int jobs) {
    return with(Option.JOBS, Integer.toString(jobs));
  }

  public Options arch(String list) {
    return with(Option.ARCH, list);
  }

  public Options cuda(String version) {
    return with(Option.CUDA, version);
  }

  public Options gpu(String list) {
    return with(Option.GPU, list);
  }

  /** Adds a selector. */
  public Options only(String selector) {
    return new Options(request.plus(Option.ONLY, selector));
  }

  /** Adds a file of selectors. */
  public Options onlyFile(Path file) {
    return new Options(request.plus(Option.ONLY_FILE, file.toString()));
  }

  /** NCCL's {@code ONLY_FUNCS}. */
  public Options onlyFuncs(String pattern) {
    return with(Option.ONLY_FUNCS, pattern);
  }

  /** NCCL's {@code NCCL_EXACT_KERNEL_NAMES}. */
  public Options exactKernelNames(boolean exact) {
    return with(Option.EXACT_KERNEL_NAMES, Boolean.toString(exact));
  }

  /** Has {@code generate} list the files that it read, a path a line. */
  public Options inputs(Path file) {
    return with(Option.INPUTS, file.toString());
  }

  Request request() {
    return request;
  }

  private Options with(Option option, String value) {
    return new Options(request.with(option, value));
  }
}
