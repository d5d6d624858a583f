package dev.kernelgen.internal.nccl.audit;

import dev.kernelgen.internal.audit.Audit;
import dev.kernelgen.internal.audit.Auditor;
import dev.kernelgen.internal.audit.MissingFeatures;
import dev.kernelgen.internal.binary.BuiltFile;
import dev.kernelgen.internal.binary.FileAudit;
import dev.kernelgen.internal.binary.KnownLibrary;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Recognizes a built NCCL library, and audits it with what its release's catalogs say of the host.
 */
public record NcclAudit(MissingFeatures missingFeatures) implements KnownLibrary {
  public NcclAudit {
    missingFeatures.check(List.of());
  }

  @Override
  public Optional<Function<FileAudit, Audit>> recognize(BuiltFile input) throws IOException {
    return NcclBuild.of(input)
        .map(
            build -> {
              // The catalogs load on another core while cuobjdump unpacks.
              CompletableFuture<List<Inventory>> catalogs =
                  CompletableFuture.supplyAsync(build::inventories);
              return file -> audit(file, build, catalogs.join());
            });
  }

  private Audit audit(FileAudit file, NcclBuild build, List<Inventory> catalogs) {
    List<Integer> gpus = file.gpus();
    NcclFunctions nccl = new NcclFunctions(file.binary(), build, file.checker(), gpus);
    if (!nccl.isNccl()) {
      return file.ofUnknown();
    }
    List<Auditor> models =
        build.allOutcomes(catalogs, file.binary().images()).stream()
            .map(outcomes -> new Auditor(outcomes, missingFeatures))
            .toList();
    String note =
        "this is NCCL "
            + build.release()
            + ", built with CUDA "
            + build.cuda()
            + build
                .recorded()
                .map(subset -> " and kernelgen, with --missing " + Words.spelling(subset.missing()))
                .orElse("")
            + (build.hasCatalog()
                ? ""
                : "; it has no catalog, so its host is taken to pick as "
                    + build.catalogRelease()
                    + "'s does");
    List<String> assumed = models.stream().flatMap(model -> model.assumed(gpus).stream()).toList();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("release", build.release());
    facts.put("cuda", build.cuda().toString());
    List<Audit.Entry> rows =
        file.rows(
            nccl.rows(models),
            (mangled, gpu) -> NcclFunctions.isPicked(models.get(0), mangled, gpu));
    return file.audit(rows, facts, List.of(note), assumed);
  }
}
