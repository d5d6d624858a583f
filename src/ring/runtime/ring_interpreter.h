// Runs a step table. Every kernel is this code, and so are the tests on host threads.
//
// A block owns a slice of every chunk, and cuts it into pieces. Each piece is one whole run of the
// verified schedule in a slot of its own in the window, so pieces can't disturb each other. A batch
// of pieces fills the block's slots and goes stage by stage, which is what pipelines them.
//
// A schedule is verified for one run. To reuse the window, a rank starts each batch by inviting the
// ranks that will write to it, and nobody writes uninvited. Each signal word is cleared by its
// reader at a point where its writer must be waiting, so launches need no barrier between them and
// share no counter, and all groups can use one window.
#pragma once

#include "ring_catalog.h"
#include "ring_numeric.h"

namespace ring::detail {

// Memory at the same symmetric address on every process.
struct Workspace {
  char* window;
  size_t window_bytes;
  uint64_t* invitations;  // [block][process]
  uint64_t* arrivals;     // [block][process]
  int pe;                 // this process
  int pes;
};
constexpr int kMaxBlocks = 1024;
constexpr size_t kVectorBytes = 16;

// How a message is cut up, in elements.
struct Geometry {
  size_t count;    // in one rank's share of the caller's buffers
  uint32_t parts;  // chunks in that share
  size_t chunk;
  size_t slice;
  size_t piece;
  uint32_t slots;  // pieces in a batch
  uint32_t window_chunks;
  int blocks;
};

struct Launch {
  const Step* steps;  // bound: peers are processes, and the window is all Space::scratch
  int handshake_steps;
  int step_count;
  const void* input;
  void* output;
  Geometry geometry;
  uint64_t signature;  // of the call; never 0
  Workspace workspace;
};

enum class Fault : uint32_t { none, no_invitation, no_data, other_call, unsupported_gpu };

// A Transport is one thread's view of its block:
//   block(), thread(), threads()
//   all(ok)                                        a barrier; whether all threads passed true
//   put_signal(to, from, bytes, word, value, pe)   by all threads; `from` is then free
//   signal(word, value, pe), clear(word)           by one thread, as are:
//   wait(word, least)                              the word's value, or 0 after the time-out
//   fail(fault, pe)
template <class Transport, Reduction op, class T>
class Interpreter {
 public:
  RING_HOST_DEVICE Interpreter(Transport& transport, const Launch& launch)
      : transport_(transport), launch_(launch), geometry_(launch.geometry) {}

  RING_HOST_DEVICE void run() {
    size_t begin = transport_.block() * geometry_.slice;
    const size_t end = least(begin + geometry_.slice, geometry_.chunk);
    // An empty message still runs one empty piece, so a rank that disagrees is noticed.
    do {
      if (!run_batch(begin, end)) return;
      begin += geometry_.slots * geometry_.piece;
    } while (begin < end);
  }

 private:
  struct Piece {
    uint32_t slot;
    size_t offset;
    size_t length;
  };
  struct Span {
    T* data;
    size_t length;
  };
  static constexpr size_t kLanes = kVectorBytes / sizeof(T);
  struct alignas(kVectorBytes) Vector {
    T lanes[kLanes];
  };

  RING_HOST_DEVICE static size_t least(size_t a, size_t b) { return a < b ? a : b; }

  RING_HOST_DEVICE bool run_batch(size_t begin, size_t end) {
    for (int i = 0; i < launch_.handshake_steps; ++i) {
      if (!execute(launch_.steps[i], Piece{})) return false;
    }
    for (int first = launch_.handshake_steps; first < launch_.step_count;) {
      const int last = stage_end(first);
      Piece piece{0, begin, 0};
      do {
        piece.length = least(geometry_.piece, end - piece.offset);
        for (int i = first; i < last; ++i) {
          if (!execute(launch_.steps[i], piece)) return false;
        }
        piece.offset += geometry_.piece;
      } while (++piece.slot < geometry_.slots && piece.offset < end);
      first = last;
    }
    return true;
  }

  // A stage waits only at its start, so running it for a whole batch can't deadlock. It puts at
  // most once, so the values written to a signal word only rise.
  RING_HOST_DEVICE int stage_end(int first) const {
    bool has_put = false;
    for (int i = first; i < launch_.step_count; ++i) {
      const Action action = launch_.steps[i].action;
      if ((action == Action::wait && i > first) || (action == Action::put && has_put)) return i;
      has_put |= action == Action::put;
    }
    return launch_.step_count;
  }

  // Every step ends in a barrier.
  RING_HOST_DEVICE bool execute(const Step step, Piece piece) {
    const uint64_t mark = uint64_t{step.ordinal} * geometry_.slots + piece.slot + 1;
    switch (step.action) {
      case Action::copy: {
        const Span from = locate(step.a, piece);
        apply<false>(locate(step.to, piece), from, from);
        return transport_.all(true);
      }
      case Action::reduce:
        apply<true>(locate(step.to, piece), locate(step.a, piece), locate(step.b, piece));
        return transport_.all(true);
      case Action::put:
        transport_.put_signal(
            locate(step.to, piece).data, locate(step.a, piece).data, piece.length * sizeof(T),
            word(launch_.workspace.arrivals, launch_.workspace.pe), mark, step.peer);
        return transport_.all(true);
      default:
        return transport_.all(transport_.thread() != 0 || coordinate(step.action, step.peer, mark));
    }
  }

  RING_HOST_DEVICE bool coordinate(Action action, int peer, uint64_t mark) {
    const Workspace& workspace = launch_.workspace;
    Fault fault = Fault::none;
    if (action == Action::wait) {
      if (transport_.wait(word(workspace.arrivals, peer), mark) == 0) fault = Fault::no_data;
    } else if (action == Action::invite) {
      transport_.clear(word(workspace.arrivals, peer));
      transport_.signal(word(workspace.invitations, workspace.pe), launch_.signature, peer);
    } else {
      const uint64_t signature = transport_.wait(word(workspace.invitations, peer), 1);
      if (signature == launch_.signature) {
        transport_.clear(word(workspace.invitations, peer));
      } else {
        fault = signature == 0 ? Fault::no_invitation : Fault::other_call;
      }
    }
    if (fault != Fault::none) transport_.fail(fault, peer);
    return fault == Fault::none;
  }

  RING_HOST_DEVICE uint64_t* word(uint64_t* words, int writer) const {
    return words + size_t(transport_.block()) * launch_.workspace.pes + writer;
  }

  // The last chunks of the caller's buffers may be short or empty. What is computed beyond their
  // end stays in the window.
  RING_HOST_DEVICE Span locate(Chunk chunk, Piece piece) const {
    if (chunk.space == Space::scratch) {
      const size_t slot = size_t(transport_.block()) * geometry_.slots + piece.slot;
      T* window = reinterpret_cast<T*>(launch_.workspace.window);
      return {window + (slot * geometry_.window_chunks + chunk.index) * geometry_.piece,
              piece.length};
    }
    const size_t start = chunk.index % geometry_.parts * geometry_.chunk + piece.offset;
    if (start >= geometry_.count) return {nullptr, 0};
    void* buffer =
        chunk.space == Space::caller_input ? const_cast<void*>(launch_.input) : launch_.output;
    return {static_cast<T*>(buffer) + chunk.index / geometry_.parts * geometry_.count + start,
            least(piece.length, geometry_.count - start)};
  }

  template <bool reduces>
  RING_HOST_DEVICE void apply(Span to, Span a, Span b) const {
    const size_t length = least(to.length, least(a.length, b.length));
    const bool aligned =
        (uintptr_t(to.data) | uintptr_t(a.data) | uintptr_t(b.data)) % kVectorBytes == 0;
    const size_t vectors = aligned ? length / kLanes : 0;
    const size_t thread = transport_.thread();
    const size_t threads = transport_.threads();
    for (size_t i = thread; i < vectors; i += threads) {
      Vector value = reinterpret_cast<const Vector*>(a.data)[i];
      if constexpr (reduces) {
        const Vector other = reinterpret_cast<const Vector*>(b.data)[i];
        for (size_t lane = 0; lane < kLanes; ++lane) {
          value.lanes[lane] = combine<op>(value.lanes[lane], other.lanes[lane]);
        }
      }
      reinterpret_cast<Vector*>(to.data)[i] = value;
    }
    for (size_t i = vectors * kLanes + thread; i < length; i += threads) {
      to.data[i] = reduces ? combine<op>(a.data[i], b.data[i]) : a.data[i];
    }
  }

  Transport& transport_;
  const Launch& launch_;
  const Geometry& geometry_;
};

}  // namespace ring::detail
