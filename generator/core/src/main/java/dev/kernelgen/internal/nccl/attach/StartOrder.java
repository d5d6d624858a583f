package dev.kernelgen.internal.nccl.attach;

import dev.kernelgen.internal.engine.Output;
import dev.kernelgen.internal.gpu.Cuda;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.gpu.Toolchain;
import dev.kernelgen.internal.options.ParsedOptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The order in which Make starts the packed units of both catalogs, each named by its object's
 * path.
 *
 * @param objects in the order to start them in, which is slowest first
 * @param threaded those whose architectures are compiled two at a time
 */
record StartOrder(List<String> objects, List<String> threaded) {
  /** The first toolkit whose nvcc has {@code --threads}. */
  private static final Cuda WITH_THREADS = new Cuda(11020);

  private record Job(String object, double seconds) {}

  static StartOrder of(LibrarySources library) {
    ParsedOptions options = library.options();
    List<Job> all = new ArrayList<>();
    for (Output part : options.settings().packed() ? library.parts() : List.<Output>of()) {
      String directory = LibrarySources.directory(part).replace("gensrc", "genobj") + "/";
      part.arrangement()
          .units()
          .forEach(unit -> all.add(new Job(directory + unit.file() + ".o", unit.seconds())));
    }
    List<String> objects =
        all.stream()
            .sorted(Comparator.comparingDouble(job -> -job.seconds))
            .map(Job::object)
            .toList();
    Toolchain toolchain = options.toolchain();
    boolean threads =
        toolchain.images().stream().map(Image::compiledAs).distinct().count() > 1
            && toolchain.cuda().atLeast(WITH_THREADS)
            && options.budget().megabytes().isEmpty();
    // The last round of units is too small to keep every job busy, so some of it takes the rest.
    int jobs = options.budget().jobs();
    int last = threads ? objects.size() % jobs : 0;
    int first = objects.size() - last;
    return new StartOrder(objects, objects.subList(first, first + Math.min(last, jobs - last)));
  }
}
