package dev.stowage.cli.internal.render.html;

import dev.stowage.cli.internal.document.Chart;
import dev.stowage.cli.internal.document.Text;
import io.vavr.collection.Vector;
import java.util.List;

/** Draws a {@link Chart} as one SVG. */
final class ChartDrawing {
    private static final int WIDTH = 1040;
    private static final int LEFT = 64;
    private static final int RIGHT = WIDTH - 24;
    private static final int TOP = 10;
    private static final int GRID_LINES = 4;

    private final Chart chart;
    private final int bottom;
    private final long gridStep;
    private final long ceiling;

    ChartDrawing(Chart chart) {
        this.chart = chart;
        bottom = TOP + (chart.series().forAll(Chart.Series::isBad) ? 110 : 200);
        long highest = chart.highest();
        gridStep = Chart.roundCount((highest - 1) / GRID_LINES + 1);
        ceiling = ((highest - 1) / gridStep + 1) * gridStep;
    }

    Html html() {
        Html svg = Html.of("svg")
                .with("viewBox", "0 0 " + WIDTH + " " + (bottom + 26))
                .with("role", "img")
                .with("aria-label", chart.caption());
        for (long amount = 0; amount <= ceiling; amount += gridStep) {
            svg.add(
                    Html.of("path.grid").with("d", "M" + LEFT + " " + y(amount) + "H" + RIGHT),
                    label(Text.count(amount), LEFT - 8, y(amount) + 4, "end"));
        }
        for (long at = 0; at <= chart.end(); at += chart.tickStep()) {
            svg.add(
                    Html.of("path.tick").with("d", "M" + x(at) + " " + bottom + "v5"),
                    label(chart.tickLabel().apply(at), x(at), bottom + 19, "middle"));
        }
        Vector<String> colours =
                chart.series().zipWithIndex((series, rank) -> series.isBad() ? "var(--bad)" : Palette.colour(rank));
        svg.addAll(chart.series().zipWith(colours, this::area).reverse());
        Html legend = Html.of("div.legend").add(Html.of("b", chart.caption()));
        if (chart.series().size() > 1) {
            legend.addAll(chart.series().zipWith(colours, (series, colour) -> Palette.key(series.name(), colour)));
        }
        return Html.of("div.panel.scroll.chart").add(legend, svg);
    }

    /** Each column shows the highest amount in its span. So the page's size is bounded, and no spike is lost. */
    private Html area(Chart.Series series, String colour) {
        long[] columns = new long[RIGHT - LEFT];
        List<Chart.Point> points = series.points().toJavaList();
        for (int i = 0; i < points.size(); i++) {
            int from = Math.min(x(points.get(i).x()), RIGHT - 1);
            int to = Math.max(
                    from + 1, i + 1 < points.size() ? x(points.get(i + 1).x()) : RIGHT);
            for (int column = from - LEFT; column < to - LEFT; column++) {
                columns[column] = Math.max(columns[column], points.get(i).y());
            }
        }
        StringBuilder path = new StringBuilder("M" + LEFT + " " + bottom);
        for (int column = 0; column < columns.length; column++) {
            if (column == 0 || columns[column] != columns[column - 1]) {
                path.append('H').append(LEFT + column).append('V').append(y(columns[column]));
            }
        }
        return Html.of("path")
                .with("d", path + "H" + RIGHT + "V" + bottom + "Z")
                .with("style", "fill:" + colour)
                .add(Html.of("title", series.name()));
    }

    private int x(long at) {
        return LEFT + (int) (at * (RIGHT - LEFT) / chart.end());
    }

    private int y(long amount) {
        return bottom - (int) ((amount * (bottom - TOP) + ceiling - 1) / ceiling);
    }

    private static Html label(String text, int x, int y, String anchor) {
        return Html.of("text", text)
                .with("x", Integer.toString(x))
                .with("y", Integer.toString(y))
                .with("text-anchor", anchor);
    }
}
