package dev.kernelgen.schedule.internal.picture;

import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.verify.Finding;
import dev.kernelgen.schedule.verify.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes the SVG of a {@link Picture}. */
final class Drawing {
  private static final int LEFT = 110;
  private static final int TOP = 36;
  private static final int COLUMN = 72;
  private static final int ROW = 44;
  private static final int BOX_WIDTH = 64;
  private static final int BOX_HEIGHT = 32;
  private static final int LANE_GAP = 14;
  private static final int LINE = 16;
  private static final int CHARACTER = 7;
  private static final String STYLE =
      """
      <style>
      text{font:11px monospace;fill:#1f2328} .op text{text-anchor:middle} .op .detail{font-size:9px}
      .lane{fill:#f0f2f5} .op rect{fill:#fff;stroke:#8c959f} .move rect{fill:#dbeafe}
      .unreached{opacity:.45} .fault{opacity:1} .fault rect{fill:#ffd7d5;stroke:#cf222e;stroke-width:2}
      text.fault{fill:#cf222e} line{stroke:#0969da;marker-end:url(#tip)}
      </style>
      <marker id="tip" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="7" markerHeight="7" orient="auto">\
      <path d="M0 0L6 3L0 6z" fill="#0969da"/></marker>
      """;

  private record Point(int x, int y) {}

  private final Plan plan;
  private final Timeline timeline;
  private final Verdict verdict;
  private final Map<Place, Point> corners = new HashMap<>();
  private final StringBuilder boxes = new StringBuilder();
  private int width = 640;

  Drawing(Plan plan, Timeline timeline, Verdict verdict) {
    this.plan = plan;
    this.timeline = timeline;
    this.verdict = verdict;
  }

  String svg() {
    Schedule schedule = plan.schedule();
    StringBuilder lanes = new StringBuilder();
    int y = TOP;
    for (int rank = 0; rank < schedule.ranks().size(); rank++) {
      List<Schedule.Block> blocks = schedule.ranks().get(rank).blocks();
      int height = Math.max(1, blocks.size()) * ROW;
      lanes.append(
          format("<rect class=\"lane\" y=\"%d\" width=\"100%%\" height=\"%d\"/>\n", y, height));
      lanes.append(text("", 8, y + 26, "rank " + rank));
      for (int block = 0; block < blocks.size(); block++) {
        lanes.append(text("", 76, y + block * ROW + 26, "b" + block));
        row(rank, block, blocks.get(block).ops(), y + block * ROW + (ROW - BOX_HEIGHT) / 2);
      }
      y += height + LANE_GAP;
    }
    StringBuilder notes = new StringBuilder();
    for (String line : faultLines()) {
      y += LINE;
      notes.append(text("fault", 8, y - LANE_GAP / 2, line));
    }
    String title =
        plan.settings().name()
            + ": "
            + schedule.collective()
            + (verdict.verified() ? ", verified" : ", wrong");
    return format(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%1$d\" height=\"%2$d\" viewBox=\"0 0 %1$d %2$d\">\n",
            width, y)
        + STYLE
        + "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
        + text("", 8, 22, title)
        + lanes
        + arrows()
        + boxes
        + notes
        + "</svg>\n";
  }

  /** Each fault under its number, wrapped to the picture's width. */
  private List<String> faultLines() {
    String wrap = "(.{1," + (width - 40) / CHARACTER + "})(?: |$)";
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < verdict.faults().size(); i++) {
      for (String line : ("[" + (i + 1) + "] " + verdict.faults().get(i)).lines().toList()) {
        lines.addAll(line.strip().replaceAll(wrap, "$1\n").lines().toList());
      }
    }
    if (verdict.faultsLeftOut() > 0) {
      lines.add("and " + verdict.faultsLeftOut() + " more");
    }
    return lines;
  }

  private void row(int rank, int block, List<Op> ops, int y) {
    int column = -1;
    for (int at = 0; at < ops.size(); at++) {
      Op op = ops.get(at);
      if (op instanceof Op.Pipeline pipeline && !pipeline.body().isEmpty()) {
        for (int inner = 0; inner < pipeline.body().size(); inner++) {
          Op repeated = pipeline.body().get(inner);
          column = box(new Place(rank, block, at, inner, repeated.kind()), repeated, column, y);
        }
      } else {
        column = box(new Place(rank, block, at, -1, op.kind()), op, column, y);
      }
    }
  }

  /** Draws an operation somewhere right of column {@code after}, and returns its own column. */
  private int box(Place place, Op op, int after, int y) {
    int column = Math.max(after + 1, timeline.columns.getOrDefault(place, 0));
    int x = LEFT + column * COLUMN;
    corners.put(place, new Point(x, y));
    width = Math.max(width, x + COLUMN);
    StringBuilder marks = new StringBuilder();
    for (int i = 0; i < verdict.faults().size(); i++) {
      Finding fault = verdict.faults().get(i);
      marks.append(fault.places().contains(place) ? "[" + (i + 1) + "]" : "");
    }
    // A flush that the executor skips takes no step, but it is not stuck.
    boolean idle = op instanceof Op.OnChannels on && on.channels().isEmpty();
    String classes =
        "op"
            + (op instanceof Op.Move ? " move" : "")
            + (idle || timeline.columns.containsKey(place) ? "" : " unreached")
            + (marks.isEmpty() ? "" : " fault");
    String tip =
        place + (op instanceof Op.Move move ? ": " + move.from() + " to " + move.to() : "");
    int middle = x + BOX_WIDTH / 2;
    boxes
        .append(format("<g class=\"%s\"><title>%s</title>", classes, escape(tip)))
        .append(
            format(
                "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"4\"/>\n",
                x, y, BOX_WIDTH, BOX_HEIGHT))
        .append(
            text(
                op.kind().toString().length() > 9 ? "detail" : "",
                middle,
                y + 13,
                op.kind().toString()))
        .append(
            text(
                "detail",
                middle,
                y + 26,
                marks.isEmpty()
                    ? place.position() + " " + detail(op, place.rank())
                    : place.position() + " " + marks))
        .append("</g>\n");
    return column;
  }

  private static String detail(Op op, int rank) {
    String detail = "";
    if (op instanceof Op.Move move) {
      Chunks to = move.to().get(0);
      detail =
          (move.kind().usesSwitch() ? "all." : to.rank() == rank ? "" : "r" + to.rank() + ".")
              + to.buffer().toString().charAt(0)
              + to.index()
              + ((move.to().size() > 1 && !move.kind().usesSwitch()) || to.count() > 1 ? "+" : "");
    } else if (op instanceof Op.OnChannels on) {
      detail = on.channels().stream().map(c -> "r" + c.peer()).collect(Collectors.joining(","));
    }
    return detail.length() > 8 ? detail.substring(0, 7) + "+" : detail;
  }

  private String arrows() {
    StringBuilder lines = new StringBuilder();
    for (Timeline.Arrow arrow : timeline.arrows) {
      Point from = corners.get(arrow.from());
      Point to = corners.get(arrow.to());
      if (from != null && to != null && from.y() != to.y()) {
        boolean down = from.y() < to.y();
        lines.append(
            format(
                "<line x1=\"%d\" y1=\"%d\" x2=\"%d\" y2=\"%d\"/>\n",
                from.x() + BOX_WIDTH / 2,
                from.y() + (down ? BOX_HEIGHT : 0),
                to.x() + BOX_WIDTH / 2,
                to.y() + (down ? 0 : BOX_HEIGHT)));
      }
    }
    return lines.toString();
  }

  private static String text(String style, int x, int y, String content) {
    String attribute = style.isEmpty() ? "" : " class=\"" + style + "\"";
    return format(
        "<text%s x=\"%d\" y=\"%d\">%s</text>\n", attribute, x, y, escape(content.strip()));
  }

  /** Keeps text text, and the file ASCII. XML cannot hold control characters at all. */
  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    text.codePoints()
        .forEach(
            c -> {
              boolean illegal =
                  c < ' '
                      || Character.getType(c) == Character.SURROGATE
                      || c == 0xfffe
                      || c == 0xffff;
              escaped.append(
                  illegal
                      ? "?"
                      : c > '~' || c == '<' || c == '>' || c == '&'
                          ? "&#" + c + ";"
                          : Character.toString(c));
            });
    return escaped.toString();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
