package dev.kernelgen.schedule.verify;

import static dev.kernelgen.schedule.verify.OperandRoles.Role.LOCAL;
import static dev.kernelgen.schedule.verify.OperandRoles.Role.LOCAL_PACKETS;
import static dev.kernelgen.schedule.verify.OperandRoles.Role.MEMBER;
import static dev.kernelgen.schedule.verify.OperandRoles.Role.MEMBER_PACKETS;
import static dev.kernelgen.schedule.verify.OperandRoles.Role.REMOTE;
import static dev.kernelgen.schedule.verify.OperandRoles.Role.REMOTE_PACKETS;

import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Op;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which operands of a data operation MSCCL++'s executor takes to be local, remote or packets. It
 * goes by their position, whatever the plan says.
 *
 * @param paired whether source i goes to target i, rather than the sum of all to every target
 */
record OperandRoles(Side from, Side to, boolean paired) {
  enum Role {
    LOCAL("a local buffer"),
    REMOTE("a peer's buffer"),
    LOCAL_PACKETS("packets in the local scratch"),
    REMOTE_PACKETS("packets in a peer's scratch"),
    MEMBER("a switch channel's buffer"),
    MEMBER_PACKETS("packets in a switch channel's scratch");

    final String description;

    Role(String description) {
      this.description = description;
    }

    boolean remote() {
      return this == REMOTE || this == REMOTE_PACKETS;
    }

    boolean packets() {
      return this == LOCAL_PACKETS || this == REMOTE_PACKETS || this == MEMBER_PACKETS;
    }

    /** Whether it is one of a group's ranges, of which one is local. */
    boolean member() {
      return this == MEMBER || this == MEMBER_PACKETS;
    }

    /** Whether the executor finds the launch's half of a double scratch, rather than the first. */
    boolean followsLaunch(Op.Move move) {
      return packets() || (this == LOCAL && move.via() != ChannelType.PORT);
    }
  }

  /** The operands that must be there, and the role of any more. */
  record Side(List<Role> first, @Nullable Role rest) {
    Role role(int position) {
      return position < first.size() || rest == null ? first.get(position) : rest;
    }

    boolean accepts(int count) {
      return rest == null ? count == first.size() : count >= first.size();
    }
  }

  static OperandRoles of(Op.Move move) {
    return switch (move.kind()) {
      case PUT, PUT_WITH_SIGNAL, PUT_WITH_SIGNAL_AND_FLUSH -> pairs(LOCAL, REMOTE);
      case GET -> pairs(REMOTE, LOCAL);
      case PUT_PACKETS ->
          pairs(move.via() == ChannelType.PORT ? LOCAL_PACKETS : LOCAL, REMOTE_PACKETS);
      case COPY -> sum(just(LOCAL), just(LOCAL));
      case REDUCE -> sum(then(LOCAL, LOCAL), just(LOCAL));
      case REDUCE_SEND -> sum(then(LOCAL, LOCAL), then(LOCAL, REMOTE));
      case READ_REDUCE -> sum(then(LOCAL, REMOTE), just(LOCAL));
      case READ_REDUCE_SEND -> sum(then(LOCAL, REMOTE), then(LOCAL, REMOTE));
      case COPY_PACKETS -> sum(just(LOCAL), just(LOCAL_PACKETS));
      case UNPACK_PACKETS -> sum(just(LOCAL_PACKETS), just(LOCAL));
      case READ_PUT_PACKETS -> sum(just(LOCAL_PACKETS), then(REMOTE_PACKETS, REMOTE_PACKETS));
      case REDUCE_PACKETS -> sum(then(LOCAL, LOCAL_PACKETS), just(LOCAL));
      case REDUCE_SEND_PACKETS -> sum(then(LOCAL, LOCAL_PACKETS), then(LOCAL, REMOTE_PACKETS));
      case REDUCE_COPY_PACKETS -> sum(then(LOCAL, LOCAL_PACKETS), just(LOCAL, LOCAL_PACKETS));
      case REDUCE_COPY_SEND_PACKETS ->
          sum(then(LOCAL, LOCAL_PACKETS), new Side(List.of(LOCAL, LOCAL_PACKETS), REMOTE_PACKETS));
      case GROUP_REDUCE_STORE -> sum(then(MEMBER, MEMBER), then(MEMBER, MEMBER));
      case GROUP_STORE -> sum(just(LOCAL), then(MEMBER, MEMBER));
      case GROUP_STORE_PACKETS -> sum(just(LOCAL_PACKETS), then(MEMBER_PACKETS, MEMBER_PACKETS));
      default -> throw new IllegalArgumentException(move.kind() + " moves no data");
    };
  }

  private static OperandRoles pairs(Role from, Role to) {
    return new OperandRoles(then(from, from), then(to, to), true);
  }

  private static OperandRoles sum(Side from, Side to) {
    return new OperandRoles(from, to, false);
  }

  private static Side just(Role... roles) {
    return new Side(List.of(roles), null);
  }

  private static Side then(Role first, Role rest) {
    return new Side(List.of(first), rest);
  }
}
