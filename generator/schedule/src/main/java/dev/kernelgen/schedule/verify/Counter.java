package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Channel;
import dev.kernelgen.schedule.Place;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A semaphore, or one direction of a channel with its port's queue, in one run.
 *
 * <p>The n-th take follows the first n posts. That is exact while posts are ordered among
 * themselves, and takes too. Where they are not, a run records {@link AmbiguousOrderings}, and a
 * cautious run then assumes the worst: a take waits as long as the last it could be, and learns
 * only what the first would.
 */
final class Counter implements WaitTarget {
  private record Request(long pushed, HappensBefore done) {}

  final CounterUse use;
  private final AmbiguousOrderings.Side postSide;
  private final AmbiguousOrderings.Side takeSide;
  private final @Nullable AmbiguousOrderings assumed;
  private final AmbiguousOrderings found;
  private final WorkLimit budget;

  /** Entry n - 1 is what the first n posts tell a taker. */
  private final List<HappensBefore> told = new ArrayList<>();

  private final List<Place> posters = new ArrayList<>();
  private final List<Long> postEvents = new ArrayList<>(0);
  private final List<Long> takeEvents = new ArrayList<>(0);
  private final List<Request> requests = new ArrayList<>(0);
  private HappensBefore queueDone = HappensBefore.NONE;
  private int takes;

  /** The posts and takes of earlier launches. The end of a kernel orders them before later ones. */
  private int earlierPosts;

  private int earlierTakes;

  /** What the port's unflushed requests of earlier launches did. */
  private HappensBefore carried = HappensBefore.NONE;

  /** The event of the port's latest copy. */
  long lastCopy;

  /** {@code assumed} is null for a run that follows one real interleaving. */
  Counter(
      int id,
      CounterUse use,
      @Nullable AmbiguousOrderings assumed,
      AmbiguousOrderings found,
      WorkLimit budget) {
    this.use = use;
    this.postSide = new AmbiguousOrderings.Side(id, false);
    this.takeSide = new AmbiguousOrderings.Side(id, true);
    this.assumed = assumed;
    this.found = found;
    this.budget = budget;
  }

  /** Goes on to the next launch. Counts only grow, and a port's queue outlives the kernel. */
  void carryOver(Launches launches) {
    earlierPosts = told.size();
    earlierTakes = takes;
    Channel channel = use.key.channel();
    if (channel != null && use.isPort()) {
      requests.forEach(request -> queueDone = queueDone.join(request.done()));
      requests.clear();
      boolean drained =
          !use.senders.several() && launches.end(channel.peer()).released().has(lastCopy);
      carried = drained ? HappensBefore.NONE : queueDone;
      queueDone = carried;
    }
  }

  /** {@code event} and {@code past} are the poster's; they matter only if there are several. */
  void post(Place place, long event, HappensBefore past, HappensBefore message) {
    if (use.senders.several()) {
      append(postEvents, earlierPosts, postSide, place, event, past);
    }
    // A lone taker keeps what it has learned, so an entry that it has emptied is no loss.
    told.add(told.size() == earlierPosts ? message : told.get(told.size() - 1).join(message));
    posters.add(place);
  }

  boolean canTake() {
    int last = assumed == null ? takes + 1 : assumed.on(takeSide).nextClearBit(takes + 1);
    return last <= (long) use.initial + told.size();
  }

  /** What the next take learns. */
  HappensBefore learned() {
    int posts = surePosts();
    return posts == 0 ? HappensBefore.NONE : told.get(posts - 1);
  }

  /** The post that the next take ends on, if any. */
  @Nullable Place poster() {
    int posts = surePosts();
    return posts == 0 ? null : posters.get(posts - 1);
  }

  private int surePosts() {
    if (assumed == null) {
      return Math.max(0, takes + 1 - use.initial);
    }
    int first = assumed.on(takeSide).previousClearBit(takes) + 1;
    return assumed.on(postSide).previousClearBit(Math.max(0, first - use.initial));
  }

  /** {@code before} is the taker's past as it began to wait. */
  void take(Place place, long event, HappensBefore before, boolean relaxed) {
    int posts = surePosts();
    takes++;
    if (use.waiters.several()) {
      append(takeEvents, earlierTakes, takeSide, place, event, before);
    } else if (!use.senders.several() && !relaxed && posts > 0) {
      // Nobody will ask again, and a long ring's clocks add up.
      told.set(posts - 1, HappensBefore.NONE);
    }
  }

  private void append(
      List<Long> events,
      int earlier,
      AmbiguousOrderings.Side side,
      Place place,
      long event,
      HappensBefore past) {
    int firstUnordered = events.size();
    boolean followsOne = false;
    for (int i = events.size() - 1; i >= earlier; i--) {
      budget.spend(WorkLimit.LOOKUP);
      if (past.executed().has(events.get(i))) {
        followsOne = true;
      } else {
        firstUnordered = i;
      }
      // Whatever follows one event after a sure point follows all those before it.
      if (followsOne && !found.on(side).get(i)) {
        break;
      }
    }
    if (firstUnordered < events.size()) {
      found.note(place, side, firstUnordered + 1, events.size() + 1);
    }
    events.add(event);
  }

  /** The past of a request that a thread with this past puts in the port's queue. */
  HappensBefore enqueue(Place place, HappensBefore pusher) {
    if (!requests.isEmpty() && !pusher.executed().has(requests.get(requests.size() - 1).pushed())) {
      found.note(place);
    }
    if (assumed == null || !use.senders.several()) {
      return pusher.join(queueDone);
    }
    HappensBefore past = pusher.join(carried);
    for (int i = requests.size() - 1; i >= 0; i--) {
      budget.spend(WorkLimit.LOOKUP + past.executed().size());
      if (pusher.executed().has(requests.get(i).pushed())) {
        past = past.join(requests.get(i).done());
      }
    }
    return past;
  }

  void served(long pushed, HappensBefore done) {
    queueDone = done;
    if (use.senders.several()) {
      requests.add(new Request(pushed, done));
    }
  }
}
