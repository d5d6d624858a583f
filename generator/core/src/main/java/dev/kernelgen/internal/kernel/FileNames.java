package dev.kernelgen.internal.kernel;

import dev.kernelgen.internal.catalog.CatalogErrors;
import dev.kernelgen.internal.catalog.SourceLine;
import dev.kernelgen.internal.text.Fail;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The names that an output file may have, such as {@code fwd/hdim64.cu}. No part of one starts with
 * a dot, so it can't lead out of the output directory. It is plain text to Make, CMake and the
 * shell.
 */
public final class FileNames {
  private static final int MAX_LENGTH = 200;
  private static final Pattern NAME = Pattern.compile("\\w[\\w.+-]*+(?:/\\w[\\w.+-]*+)*+");

  private FileNames() {}

  public static boolean isValid(String name) {
    return name.length() <= MAX_LENGTH && NAME.matcher(name).matches();
  }

  public static void check(String name, SourceLine source, CatalogErrors problems) {
    if (!isValid(name)) {
      problems.addOnce(
          source,
          "file name",
          () ->
              Fail.error(
                  source,
                  "'" + name + "' can't be a file name",
                  "use up to 200 letters, digits and _ . + -, with / after a subdirectory,"
                      + " and start no part with . + or -"));
    }
  }

  /** The subdirectories on the way to a file, outermost first: {@code a} and {@code a/b}. */
  public static List<String> folders(String name) {
    List<String> folders = new ArrayList<>();
    for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
      folders.add(name.substring(0, slash));
    }
    return folders;
  }

  /** The end of a name from the file's last dot, or nothing. */
  public static String extension(String name) {
    int dot = name.lastIndexOf('.');
    return dot > name.lastIndexOf('/') ? name.substring(dot) : "";
  }
}
