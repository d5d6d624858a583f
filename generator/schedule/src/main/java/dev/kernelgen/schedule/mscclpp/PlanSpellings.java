package dev.kernelgen.schedule.mscclpp;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.ChannelType;

/** How a plan spells buffers and channel types. */
final class PlanSpellings {
  private PlanSpellings() {}

  static String of(Buffer buffer) {
    return switch (buffer) {
      case INPUT -> "i";
      case OUTPUT -> "o";
      case SCRATCH -> "s";
    };
  }

  static Buffer buffer(PlanObject owner, String name) {
    return switch (name) {
      case "i" -> Buffer.INPUT;
      case "o" -> Buffer.OUTPUT;
      case "s" -> Buffer.SCRATCH;
      default -> throw owner.error("unknown buffer " + PlanObject.quoted(name) + "; use i, o or s");
    };
  }

  static ChannelType channelType(PlanObject owner, String name) {
    return switch (name) {
      case "memory" -> ChannelType.MEMORY;
      case "port" -> ChannelType.PORT;
      case "switch" -> ChannelType.SWITCH;
      default ->
          throw owner.error(
              "the channel type must be memory, port or switch, not " + PlanObject.quoted(name));
    };
  }
}
