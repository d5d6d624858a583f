package dev.kernelgen.internal.nccl;

import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.util.List;

/** The SHA-256 of each NCCL release's two generator scripts. */
final class Fingerprints {
  private static final List<List<String>> ROWS =
      Io.resource("templates/nccl-fingerprints.tsv")
          .lines()
          .skip(1)
          .map(line -> Words.split(line, "\t"))
          .toList();

  private Fingerprints() {}

  /** The releases whose script for a catalog has this fingerprint, oldest first. */
  static List<String> releasesWith(String family, String sha256) {
    int column = family.equals(Checkout.DEVICE) ? 1 : 2;
    return ROWS.stream()
        .filter(row -> row.get(column).equals(sha256))
        .map(row -> row.get(0))
        .toList();
  }

  static List<String> releases() {
    return ROWS.stream().map(row -> row.get(0)).toList();
  }
}
