package dev.kernelgen.internal.binary;

import dev.kernelgen.internal.text.Words;
import java.util.Map;
import java.util.regex.Pattern;

/** What a file is, going by its first bytes. */
enum FileKind {
  ELF,
  FATBIN,
  STATIC_LIBRARY,
  PTX,
  ZIP,
  TAR,
  DEB,
  GZIP,
  BZIP2,
  XZ,
  ZSTANDARD,
  /** Something that holds no GPU code, such as text. */
  OTHER;

  /** How many bytes {@link #of} needs. */
  static final int HEAD = 4096;

  static final String AR_MAGIC = "!<arch>\n";
  static final String LTO_IR = "LTO-IR, which is not yet code for a GPU";
  static final String LINK_IT = "audit the file that is linked from it";

  private static final String UNPACK = "unpack it, and audit the directory";
  private static final Pattern COMMENTS = Pattern.compile("//.*|(?s:/\\*.*?\\*/)");

  private static final Map<String, FileKind> MAGIC =
      Map.of(
          Elf.MAGIC,
          ELF,
          FatBinary.MAGIC,
          FATBIN,
          AR_MAGIC,
          STATIC_LIBRARY,
          "PK\3\4",
          ZIP,
          "\37\213\10",
          GZIP,
          "\3757zXZ\0",
          XZ,
          "(\265/\375",
          ZSTANDARD,
          // A skippable frame, with which pzstd begins.
          "P*M\30",
          ZSTANDARD);

  private static final Map<String, String> OTHER_ARCHIVES =
      Map.of(
          "\355\253\356\333", "an RPM package",
          "7z\274\257'\34", "a 7-Zip archive",
          "Rar!\32\7", "a RAR archive",
          "hsqs", "a SquashFS image",
          "\4\"M\30", "an LZ4 file",
          "LZIP\1", "an lzip file",
          "07070100", "a cpio archive");

  /** Names of files that must be of one of the kinds above, so that any other start is damage. */
  private static final Pattern KNOWN_NAME =
      Pattern.compile("(?s).*\\.(?:whl|conda|cubin|fatbin|tgz|tar\\.(?:gz|bz2|xz|zst))");

  /**
   * Takes the head as text, with one character for each byte.
   *
   * @throws UnreadableException for a kind of file that may hold GPU code, and that we don't read
   */
  static FileKind of(String name, String head) throws UnreadableException {
    if (head.startsWith(AR_MAGIC + "debian-binary")) {
      return DEB;
    } else if (head.startsWith("ustar", 257)) {
      return TAR;
    } else if (head.startsWith("BZh") && head.startsWith("1AY&SY", 4)) {
      return BZIP2;
    }
    for (Map.Entry<String, FileKind> magic : MAGIC.entrySet()) {
      if (head.startsWith(magic.getKey())) {
        return magic.getValue();
      }
    }
    refuseUnsupported(head);
    String lower = Words.lower(name);
    if (lower.endsWith(".ptx")
        || (head.contains(".target")
            && COMMENTS.matcher(head).replaceAll("").strip().startsWith(".version"))) {
      return PTX;
    } else if (lower.endsWith(".tar")) {
      // The oldest format has no mark.
      return TAR;
    } else if (KNOWN_NAME.matcher(lower).matches()) {
      throw UnreadableException.damaged();
    }
    return OTHER;
  }

  private static void refuseUnsupported(String head) throws UnreadableException {
    for (Map.Entry<String, String> archive : OTHER_ARCHIVES.entrySet()) {
      if (head.startsWith(archive.getKey())) {
        throw new UnreadableException("it is " + archive.getValue(), UNPACK);
      }
    }
    if (head.startsWith("!<thin>\n")) {
      throw new UnreadableException(
          "it is a thin archive, which only names its objects", "audit those, or " + LINK_IT);
    } else if (head.startsWith("\355CN\177")) {
      throw new UnreadableException("it is " + LTO_IR, LINK_IT);
    } else if (head.startsWith("MZ") && head.contains(".nv_fatb")) {
      throw new UnreadableException(
          "it is a Windows program or library", "audit its cubins, which cuobjdump -xelf gives");
    }
  }

  boolean isCompressed() {
    return this == GZIP || this == BZIP2 || this == XZ || this == ZSTANDARD;
  }
}
