package dev.kernelgen;

/** Bad input, or a failure to read or write. The message names the place, the cause and the fix. */
public final class KernelgenException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public KernelgenException(String message) {
    super(message);
  }

  public KernelgenException(String message, Throwable cause) {
    super(message, cause);
  }
}
