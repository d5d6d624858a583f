package dev.kernelgen.schedule.mscclpp;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.mscclpp.PlanObject.Position;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads an MSCCL++ v0.10.0 execution plan, holding one GPU's JSON in memory at a time. */
public final class PlanReader {
  /** The largest file. */
  public static final long MAX_BYTES = 1L << 30;

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxDocumentLength(MAX_BYTES)
                  .maxNestingDepth(32)
                  .maxStringLength(65_536)
                  .build())
          .build();

  private final JsonParser parser;
  private final List<GpuEntry> gpus = new ArrayList<>();
  private long operations;

  private PlanReader(JsonParser parser) {
    this.parser = parser;
  }

  /**
   * Reads a plan.
   *
   * @throws PlanException with the line and column, if it is malformed or not modelled
   */
  public static PlanFile read(InputStream in) throws IOException {
    try (JsonParser parser = FACTORY.createParser(in)) {
      if (!(parser instanceof UTF8StreamJsonParser)) {
        throw new PlanException(
            "the file is not in UTF-8, which is all that MSCCL++ reads; save it as UTF-8");
      }
      try {
        return new PlanReader(parser).plan();
      } catch (JsonEOFException e) {
        throw Position.of(parser.currentLocation())
            .error("the JSON ends too early; is the file cut short?");
      } catch (JsonProcessingException e) {
        JsonLocation where = e.getLocation() == null ? parser.currentLocation() : e.getLocation();
        // Jackson goes on to name its own options, which are no help to a user.
        String cause =
            e.getOriginalMessage().split(" \\(not recognized|: enable `|, from `| \\(for ", 2)[0];
        throw Position.of(where).error("not a plan's JSON: " + cause.replaceAll("\\p{Cc}", "?"));
      }
    }
  }

  private PlanFile plan() throws IOException {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      throw here().error("a plan is one JSON object");
    }
    Map<String, Position> fields = new HashMap<>();
    PlanObject top = new PlanObject(here(), fields);
    PlanObject.Loader loader = new PlanObject.Loader(parser);
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      fields.put(parser.currentName(), here());
      if (parser.currentName().equals("gpus") && !top.has("gpus")) {
        top.put("gpus", List.of());
        gpus();
      } else {
        loader.field(top);
      }
    }
    if (parser.nextToken() != null) {
      throw here().error("there is more text after the plan");
    }
    if (gpus.isEmpty()) {
      throw top.error("the plan has no \"gpus\"");
    }
    Plan plan = new Plan(schedule(top), settings(top));
    return new PlanFile(
        plan, top.text("collective"), fields, gpus.stream().map(GpuEntry::positions).toList());
  }

  private void gpus() throws IOException {
    if (parser.nextToken() != JsonToken.START_ARRAY) {
      throw here().error("\"gpus\" must be a list");
    }
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (gpus.size() == Plan.MAX_RANKS) {
        throw here().error("the plan has more than " + Plan.MAX_RANKS + " ranks");
      }
      if (!(new PlanObject.Loader(parser).value() instanceof PlanObject json)) {
        throw here().error("\"gpus\" must be a list of objects");
      }
      GpuEntry gpu = GpuEntry.read(json, gpus.size());
      gpus.add(gpu);
      operations += gpu.rank().blocks().stream().mapToLong(Schedule.Block::operations).sum();
      if (operations > Plan.MAX_OPERATIONS) {
        throw json.error("the plan has more than " + Plan.MAX_OPERATIONS + " operations");
      }
    }
  }

  private Schedule schedule(PlanObject top) {
    String name = top.text("collective");
    Collective collective = CollectiveName.read(top);
    int input = gpus.get(0).inputChunks();
    long output =
        collective == Collective.OTHER
            ? gpus.get(0).outputChunks()
            : collective.outputChunks(input, gpus.size());
    for (GpuEntry gpu : gpus) {
      if (gpu.inputChunks() != input || gpu.outputChunks() != output) {
        throw gpu.position()
            .error(
                "this GPU has "
                    + gpu.inputChunks()
                    + " input and "
                    + gpu.outputChunks()
                    + " output chunks, but "
                    + PlanObject.quoted(name)
                    + " on "
                    + gpus.size()
                    + " ranks needs "
                    + input
                    + " and "
                    + output
                    + " on each");
      }
      if (gpu.highestPeer() >= gpus.size()) {
        throw gpu.position()
            .error(
                "this GPU names rank "
                    + gpu.highestPeer()
                    + ", which is out of range: the plan has "
                    + gpus.size());
      }
    }
    SwitchChannel.requireAgreement(gpus);
    List<Schedule.Rank> ranks = gpus.stream().map(GpuEntry::rank).toList();
    return collective == Collective.OTHER
        ? Schedule.other(top.flag("inplace"), input, (int) output, ranks)
        : new Schedule(collective, top.flag("inplace"), input, ranks);
  }

  private Plan.Settings settings(PlanObject top) {
    String protocol = top.text("protocol");
    if (!protocol.equals("Simple") && !protocol.equals("LL")) {
      throw top.error(
          "protocol", "the protocol must be Simple or LL, not " + PlanObject.quoted(protocol));
    }
    // The loader checks an AllGather's output against the range only under its exact name, and
    // otherwise the input. A Plan's range is always about the output.
    String name = top.text("collective");
    boolean limitsInput =
        Collective.named(name) == Collective.ALL_GATHER && !name.equals("allgather");
    int scale = limitsInput ? gpus.size() : 1;
    return new Plan.Settings(
        top.text("name"),
        protocol.equals("LL"),
        top.natural("num_threads_per_block", 1024),
        top.flag("reuse_resources", false),
        top.flag("use_double_scratch_buffer", false),
        top.natural("buffer_alignment", 16),
        scaled(top.unsigned("min_message_size", 0), scale),
        scaled(top.unsigned("max_message_size", Plan.Settings.ANY_SIZE), scale));
  }

  /** The product of an unsigned size, which stops at the largest one. */
  private static long scaled(long bytes, int scale) {
    boolean fits =
        Long.compareUnsigned(bytes, Long.divideUnsigned(Plan.Settings.ANY_SIZE, scale)) <= 0;
    return fits ? bytes * scale : Plan.Settings.ANY_SIZE;
  }

  private Position here() {
    return Position.of(parser.currentTokenLocation());
  }
}
