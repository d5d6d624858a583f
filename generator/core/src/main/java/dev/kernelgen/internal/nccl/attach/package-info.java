/**
 * Makes a checkout's own builds use kernelgen: {@code attach}, {@code detach}, and the generation
 * that an attached build asks for. The scripts on the build's side are in {@code src/attach}.
 */
package dev.kernelgen.internal.nccl.attach;
