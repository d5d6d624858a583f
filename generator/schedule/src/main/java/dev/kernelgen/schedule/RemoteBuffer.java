package dev.kernelgen.schedule;

/** A peer's buffer, mapped for one type of channel. */
public record RemoteBuffer(ChannelType via, int rank, Buffer buffer) {}
