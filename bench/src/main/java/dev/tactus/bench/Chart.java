package dev.tactus.bench;

import dev.tactus.bench.rig.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The ratios that have a target, as an SVG: each a row with its median, spread and target. */
final class Chart {
  private static final int WIDTH = 1040;
  private static final int TOP = 56;
  private static final int ROW = 26;
  private static final int AXIS_LEFT = 420;
  private static final int AXIS_WIDTH = 400;

  private record Row(String benchmark, Figure figure, double target) {}

  private final List<Row> rows = new ArrayList<>();

  /** The axis runs between these powers of two. */
  private int lowest = -1;

  private int highest = 1;

  void add(String benchmark, List<Figure> figures) {
    for (Figure figure : figures) {
      Figure.Target target = figure.target();
      Samples samples = figure.samples();
      if (target != null && figure.format().endsWith("x") && !samples.isSkipped()) {
        rows.add(new Row(benchmark, figure, target.bound()));
        lowest = Math.min(lowest, (int) Math.floor(log2(Math.min(samples.min(), target.bound()))));
        highest = Math.max(highest, (int) Math.ceil(log2(Math.max(samples.max(), target.bound()))));
      }
    }
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  String render() {
    int bottom = TOP + ROW * rows.size();
    StringBuilder svg = new StringBuilder();
    svg.append(
        String.format(
            Locale.ROOT,
            """
            <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13" fill="#222">
            <title>The benchmarks' ratios and their targets</title>
            <rect width="100%%" height="100%%" fill="#fff"/>
            <text x="12" y="26">A dot is the median, its line the spread of the rounds, and a black bar the target. The scale is logarithmic.</text>
            """,
            WIDTH,
            bottom + 24));
    for (int power = lowest; power <= highest; power++) {
      svg.append(gridLine(power, bottom));
    }
    for (int i = 0; i < rows.size(); i++) {
      svg.append(draw(rows.get(i), TOP + ROW * i));
    }
    return svg.append("</svg>\n").toString();
  }

  private String gridLine(int power, int bottom) {
    return String.format(
        Locale.ROOT,
        """
        <path d="M%1$.1f %2$dV%3$d" stroke="%4$s"/>
        <text x="%1$.1f" y="%3$d" dy="14" text-anchor="middle" font-size="11">%5$s</text>
        """,
        x(Math.pow(2, power)),
        TOP - ROW / 2,
        bottom - ROW / 2,
        power == 0 ? "#888" : "#ddd",
        power < 0 ? "1/" + (1L << -power) : (1L << power) + "x");
  }

  private String draw(Row row, int y) {
    Figure figure = row.figure();
    return String.format(
        Locale.ROOT,
        """
        <g transform="translate(0 %d)">
        <text x="12" y="4"><tspan font-weight="bold">%s</tspan><tspan x="124">%s</tspan></text>
        <path d="M%.1f -9v18" stroke="#000" stroke-width="2"/>
        <g color="%s"><path d="M%.1f 0H%.1f" stroke="currentColor" stroke-width="2"/>
        <circle cx="%.1f" r="5" fill="currentColor"/></g>
        <text x="%d" y="4">%s, %s</text>
        </g>
        """,
        y,
        row.benchmark(),
        figure.what().replace("&", "&amp;").replace("<", "&lt;"),
        x(row.target()),
        figure.meetsTarget() ? "#0072b2" : "#d55e00",
        x(figure.samples().min()),
        x(figure.samples().max()),
        x(figure.samples().median()),
        AXIS_LEFT + AXIS_WIDTH + 16,
        figure.median(),
        figure.verdict());
  }

  private double x(double ratio) {
    return AXIS_LEFT + AXIS_WIDTH * (log2(ratio) - lowest) / (highest - lowest);
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }
}
