package dev.kernelgen.internal.binary;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The sections and symbols of a 64-bit little-endian ELF file: a host's library, or a cubin.
 *
 * @param length where its last table ends
 */
record Elf(FileSlice file, boolean isCubin, long length, List<Section> sections) {
  static final String MAGIC = "\177ELF\2\1";
  static final int RELA = 4;
  static final int NOBITS = 8;
  static final int REL = 9;

  private static final int SYMTAB = 2;
  private static final int SYMTAB_SHNDX = 18;
  private static final int EM_CUDA = 190;
  private static final int SHN_XINDEX = 0xffff;
  private static final int STT_FUNC = 2;
  private static final int STO_CUDA_ENTRY = 0x10;
  private static final int HEADER = 64;
  private static final int SECTION_HEADER = 64;
  private static final int SYMBOL = 24;

  record Section(String name, int type, long offset, long size, int link) {}

  /**
   * A function's symbol.
   *
   * @param index its place in the symbol table, by which other sections name it
   * @param section 0 for a function that is defined elsewhere
   */
  record Function(int index, String name, boolean kernel, int section, long offset, long size) {}

  static Elf read(FileSlice file) throws IOException {
    ByteBuffer header = file.part(0, HEADER).bytes();
    boolean isCubin = header.getShort(18) == EM_CUDA;
    long tableAt = header.getLong(40);
    long programEnd = header.getLong(32) + (long) header.getChar(54) * header.getChar(56);
    if (tableAt == 0) {
      return new Elf(file, isCubin, programEnd, List.of());
    }
    // The first entry holds whichever of these two doesn't fit in 16 bits.
    ByteBuffer first = file.part(tableAt, SECTION_HEADER).bytes();
    long count = header.getChar(60) == 0 ? first.getLong(32) : header.getChar(60);
    long namesIndex = header.getChar(62) == SHN_XINDEX ? first.getInt(40) : header.getChar(62);
    FileSlice table = file.part(tableAt, count * SECTION_HEADER);
    ByteBuffer ofNames = table.part(namesIndex * SECTION_HEADER, SECTION_HEADER).bytes();
    String names = file.part(ofNames.getLong(24), ofNames.getLong(32)).text();
    ByteBuffer entries = table.bytes();
    List<Section> sections = new ArrayList<>();
    for (int at = 0; at < entries.limit(); at += SECTION_HEADER) {
      sections.add(
          new Section(
              name(names, entries.getInt(at)),
              entries.getInt(at + 4),
              entries.getLong(at + 24),
              entries.getLong(at + 32),
              entries.getInt(at + 40)));
    }
    return new Elf(file, isCubin, Math.max(programEnd, tableAt + table.size()), sections);
  }

  Optional<Section> section(String name) {
    return sections.stream().filter(section -> section.name.equals(name)).findFirst();
  }

  Section section(int index) throws EOFException {
    if (index < 0 || index >= sections.size()) {
      throw new EOFException();
    }
    return sections.get(index);
  }

  FileSlice content(Section section) throws EOFException {
    return file.part(section.offset, section.size);
  }

  List<Function> functions() throws IOException {
    Optional<Section> table = ofType(SYMTAB);
    if (table.isEmpty()) {
      return List.of();
    }
    ByteBuffer symbols = content(table.get()).bytes();
    String names = content(section(table.get().link)).text();
    List<Function> functions = new ArrayList<>();
    for (int at = 0; at + SYMBOL <= symbols.limit(); at += SYMBOL) {
      if ((symbols.get(at + 4) & 0xf) == STT_FUNC) {
        int section = symbols.getChar(at + 6);
        functions.add(
            new Function(
                at / SYMBOL,
                name(names, symbols.getInt(at)),
                (symbols.get(at + 5) & STO_CUDA_ENTRY) != 0,
                section == SHN_XINDEX ? largeSectionIndex(at / SYMBOL) : section,
                symbols.getLong(at + 8),
                symbols.getLong(at + 16)));
      }
    }
    return functions;
  }

  private int largeSectionIndex(int symbol) throws IOException {
    Section indexes = ofType(SYMTAB_SHNDX).orElseThrow(EOFException::new);
    return content(indexes).part(4L * symbol, 4).bytes().getInt();
  }

  private Optional<Section> ofType(int type) {
    return sections.stream().filter(section -> section.type == type).findFirst();
  }

  private static String name(String table, int offset) throws EOFException {
    int end = offset < 0 ? -1 : table.indexOf(0, offset);
    if (end < 0) {
      throw new EOFException();
    }
    return table.substring(offset, end);
  }
}
