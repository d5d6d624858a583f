package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.verify.Machine.Add;
import dev.kernelgen.schedule.verify.Machine.Data;
import dev.kernelgen.schedule.verify.Machine.Drain;
import dev.kernelgen.schedule.verify.Machine.Instruction;
import dev.kernelgen.schedule.verify.Machine.Meet;
import dev.kernelgen.schedule.verify.Machine.Push;
import dev.kernelgen.schedule.verify.Machine.Sum;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * Tries every interleaving of a small schedule's threads and ports, on real numbers. It keeps no
 * clocks: a race is a state in which two conflicting accesses could each come next.
 */
final class Simulator {
  private static final class Fault extends RuntimeException {
    Fault(String what) {
      super(what, null, false, false);
    }
  }

  private final class State {
    int[] next = new int[machine.threads.size()];
    int[] counts = new int[machine.counters.size()];
    long[] memory = new long[machine.words.size()];
    boolean[] started = new boolean[ranks];
    Map<Integer, List<Instruction>> ports = new HashMap<>();

    State copy() {
      State copy = new State();
      copy.next = next.clone();
      copy.counts = counts.clone();
      copy.memory = memory.clone();
      copy.started = started.clone();
      copy.ports = new HashMap<>(ports);
      return copy;
    }

    long digest() {
      long digest = Arrays.hashCode(started);
      for (int value : next) {
        digest = mix(digest + value);
      }
      for (long value : memory) {
        digest = mix(digest + value);
      }
      for (int port = 0; port < counts.length; port++) {
        digest = mix(digest + counts[port]);
        for (Instruction request : ports.getOrDefault(port, List.of())) {
          digest = mix(digest + System.identityHashCode(request));
        }
      }
      return digest;
    }
  }

  private final Machine machine;
  private final int ranks;
  private final Map<Integer, Long> inputs = new HashMap<>();
  private final Map<Integer, Long> outputs = new HashMap<>();
  private final Machine.Word[] words;

  private Simulator(Schedule schedule, int elements) {
    machine = new Machine(schedule, elements);
    ranks = schedule.ranks().size();
    int in = schedule.inputChunks() * elements;
    int out = schedule.outputChunks() * elements;
    Random random = new Random(1);
    long[][] data = new long[ranks][];
    Arrays.setAll(data, rank -> random.longs(in).toArray());
    for (int rank = 0; rank < ranks; rank++) {
      for (int e = 0; e < in; e++) {
        inputs.put(machine.word(rank, Buffer.INPUT, e, false), data[rank][e]);
      }
      for (int e = 0; e < out; e++) {
        int column = in == out ? e : rank * out + e;
        int part = in / ranks;
        outputs.put(
            machine.word(rank, Buffer.OUTPUT, e, false),
            switch (schedule.collective()) {
              case ALL_REDUCE, REDUCE_SCATTER ->
                  Arrays.stream(data).mapToLong(row -> row[column]).sum();
              case ALL_GATHER -> data[e / in][e % in];
              case ALL_TO_ALL -> data[e / part][rank * part + e % part];
            });
      }
    }
    words = new Machine.Word[machine.words.size()];
    machine.words.forEach((word, index) -> words[index] = word);
  }

  /** The first fault that any interleaving shows. */
  static Optional<String> fault(Schedule schedule, int elements) {
    try {
      new Simulator(schedule, elements).explore();
      return Optional.empty();
    } catch (Fault fault) {
      return Optional.of(fault.getMessage());
    }
  }

  private void explore() {
    State start = new State();
    // A packet that has not come is 0; any other word starts as junk.
    Arrays.setAll(
        start.memory, word -> inputs.getOrDefault(word, isPacket(word) ? 0 : mix(word + 1)));
    machine.initialCounts.forEach((counter, count) -> start.counts[counter] = count);
    Set<Long> seen = new HashSet<>();
    Deque<State> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      State state = open.pop();
      List<State> successors = successors(state);
      for (int rank = 0; rank < ranks; rank++) {
        if (successors.isEmpty() && !ended(state, rank)) {
          throw new Fault("deadlock");
        }
      }
      outputs.forEach(
          (word, expected) -> {
            if (state.memory[word] != expected && ended(state, words[word].rank())) {
              throw new Fault("wrong " + words[word]);
            }
          });
      successors.stream().filter(next -> seen.add(next.digest())).forEach(open::push);
    }
  }

  private List<State> successors(State state) {
    List<State> successors = new ArrayList<>();
    List<Data> enabled = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      if (!state.started[rank]) {
        State next = state.copy();
        next.started[rank] = true;
        successors.add(next);
      }
    }
    for (int thread = 0; thread < state.next.length; thread++) {
      Instruction instruction = at(state, thread);
      if (instruction instanceof Meet meet) {
        meet(state, thread, meet, successors);
      } else if (instruction != null && canRun(state, instruction)) {
        State next = state.copy();
        next.next[thread]++;
        successors.add(run(next, state, instruction, enabled));
      }
    }
    state.ports.forEach(
        (port, queue) -> {
          if (!queue.isEmpty()) {
            State next = state.copy();
            next.ports.put(port, queue.subList(1, queue.size()));
            successors.add(run(next, state, queue.get(0), enabled));
          }
        });
    requireNoRace(enabled);
    return successors;
  }

  private void meet(State state, int thread, Meet meet, List<State> successors) {
    List<Integer> present = new ArrayList<>();
    for (int first = 0; first < state.next.length; first += 2) {
      boolean invited =
          meet.id() < 0
              ? first == thread
              : machine.rankOfThread.get(first).equals(machine.rankOfThread.get(thread));
      if (invited && meet.equals(at(state, first)) && meet.equals(at(state, first + 1))) {
        present.add(first);
      }
    }
    if (present.size() > meet.blocks()) {
      throw new Fault("crowded barrier");
    }
    if (present.size() == meet.blocks() && present.get(0) == thread) {
      State next = state.copy();
      for (int first : present) {
        next.next[first]++;
        next.next[first + 1]++;
      }
      successors.add(next);
    }
  }

  private boolean canRun(State state, Instruction instruction) {
    if (instruction instanceof Add add) {
      return state.counts[add.counter()] + add.amount() >= 0;
    }
    if (instruction instanceof Data data && data.polls()) {
      return data.sums().stream()
          .flatMap(sum -> sum.reads().stream())
          .noneMatch(word -> isPacket(word) && state.memory[word] == 0);
    }
    return !(instruction instanceof Drain drain)
        || state.ports.getOrDefault(drain.port(), List.of()).isEmpty();
  }

  private State run(State next, State before, Instruction instruction, List<Data> enabled) {
    if (instruction instanceof Add add) {
      next.counts[add.counter()] += add.amount();
    } else if (instruction instanceof Push push) {
      List<Instruction> queue = new ArrayList<>(next.ports.getOrDefault(push.port(), List.of()));
      queue.add(push.request());
      next.ports.put(push.port(), queue);
    } else if (instruction instanceof Data data) {
      enabled.add(data);
      for (Sum sum : data.sums()) {
        long total = 0;
        for (int word : sum.reads()) {
          requireStarted(before, word);
          total += next.memory[word];
        }
        for (int word : sum.writes()) {
          requireStarted(before, word);
          if (outputs.containsKey(word) && ended(before, words[word].rank())) {
            throw new Fault("late write of " + words[word]);
          }
          next.memory[word] = total;
        }
      }
    }
    return next;
  }

  private void requireStarted(State state, int word) {
    if (!state.started[words[word].rank()] && inputs.containsKey(word)) {
      throw new Fault("early use of " + words[word]);
    }
  }

  private void requireNoRace(List<Data> enabled) {
    for (Data one : enabled) {
      for (Data other : enabled) {
        for (int i = 0; one != other && i < one.sums().size(); i++) {
          for (int word : one.sums().get(i).writes()) {
            if (other.sums().stream()
                .anyMatch(s -> s.reads().contains(word) || s.writes().contains(word))) {
              throw new Fault("race on " + words[word]);
            }
          }
        }
      }
    }
  }

  private Instruction at(State state, int thread) {
    List<Instruction> code = machine.threads.get(thread);
    boolean running = state.started[machine.rankOfThread.get(thread)];
    return running && state.next[thread] < code.size() ? code.get(state.next[thread]) : null;
  }

  private boolean ended(State state, int rank) {
    for (int thread = 0; thread < state.next.length; thread++) {
      if (machine.rankOfThread.get(thread) == rank && at(state, thread) != null) {
        return false;
      }
    }
    return state.started[rank];
  }

  private boolean isPacket(int word) {
    return words[word].buffer().equals("packets");
  }

  private static long mix(long value) {
    long mixed = (value ^ (value >>> 31)) * 0x9e3779b97f4a7c15L;
    return mixed ^ (mixed >>> 29);
  }
}
