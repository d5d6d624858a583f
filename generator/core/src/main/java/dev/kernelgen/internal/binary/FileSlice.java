package dev.kernelgen.internal.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A stretch of a file, read a little at a time, because one image can have hundreds of megabytes.
 * Reading past its end throws {@link EOFException}, which is how a cut file shows.
 */
record FileSlice(FileChannel file, long start, long size) {
  private static final int CHUNK = 1 << 18;

  /** No table of a real file comes near this, so a larger one is a damaged header. */
  private static final int LARGEST_READ = 1 << 28;

  static FileSlice of(FileChannel file) throws IOException {
    return new FileSlice(file, 0, file.size());
  }

  FileSlice part(long offset, long length) throws EOFException {
    if (offset < 0 || length < 0 || length > size - offset) {
      throw new EOFException();
    }
    return new FileSlice(file, start + offset, length);
  }

  /** As much of the stretch at an offset as there is. */
  FileSlice upTo(long offset, long length) throws EOFException {
    return part(offset, Math.min(length, size - offset));
  }

  ByteBuffer bytes() throws IOException {
    if (size > LARGEST_READ) {
      throw new EOFException();
    }
    ByteBuffer bytes = ByteBuffer.allocate((int) size).order(ByteOrder.LITTLE_ENDIAN);
    while (bytes.hasRemaining()) {
      if (file.read(bytes, start + bytes.position()) < 0) {
        throw new EOFException();
      }
    }
    return bytes.flip();
  }

  /** The bytes as text, one character for each. */
  String text() throws IOException {
    return new String(bytes().array(), ISO_8859_1);
  }

  void copyTo(FileChannel out) throws IOException {
    for (long done = 0; done < size; ) {
      long count = file.transferTo(start + done, size - done, out);
      if (count == 0) {
        throw new EOFException();
      }
      done += count;
    }
  }

  /**
   * The offsets at which any of some words begins, in rising order. It looks at one byte in every
   * few, as Horspool's search does, since a library's PTX alone can have hundreds of megabytes.
   */
  List<Long> find(String... words) throws IOException {
    int shortest = Stream.of(words).mapToInt(String::length).min().orElseThrow();
    int longest = Stream.of(words).mapToInt(String::length).max().orElseThrow();
    int[] skip = new int[256];
    Arrays.fill(skip, shortest);
    for (int i = 0; i < shortest; i++) {
      for (String word : words) {
        skip[word.charAt(i)] = shortest - 1 - i;
      }
    }
    List<Long> offsets = new ArrayList<>();
    for (long offset = 0; offset < size; offset += CHUNK) {
      byte[] chunk = upTo(offset, CHUNK + longest).bytes().array();
      int end = Math.min(CHUNK, chunk.length - shortest + 1);
      for (int at = 0, step; at < end; at += Math.max(1, step)) {
        step = skip[chunk[at + shortest - 1] & 0xff];
        if (step == 0 && beginsAny(words, chunk, at)) {
          offsets.add(offset + at);
        }
      }
    }
    return offsets;
  }

  private static boolean beginsAny(String[] words, byte[] bytes, int at) {
    for (String word : words) {
      int same = 0;
      while (same < word.length()
          && at + same < bytes.length
          && (bytes[at + same] & 0xff) == word.charAt(same)) {
        same++;
      }
      if (same == word.length()) {
        return true;
      }
    }
    return false;
  }
}
