package dev.stowage.cli.html;

import dev.stowage.cli.output.SimulationSummary;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.timeline.Sample;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Counts over the time of a run, drawn as steps in one SVG. */
final class TimeChart {
    private static final int WIDTH = 1040;
    private static final int LEFT = 48;
    private static final int RIGHT = WIDTH - 24;
    private static final int TOP = 10;
    private static final int TIME_LABELS = 12;
    private static final int COUNT_LABELS = 4;
    private static final String LABEL = "fill:var(--quiet);font-size:12px";

    /** One area. A later layer is drawn over an earlier one. */
    record Layer(String name, String colour, Vector<Sample> samples, ToIntFunction<Sample> count) {}

    private final Duration length;
    private final int bottom;
    private final Vector<Layer> layers;
    private final int gridStep;
    private final int ceiling;

    TimeChart(Duration length, int height, Vector<Layer> layers) {
        this.length = length;
        this.layers = layers;
        bottom = TOP + height;
        int highest = layers.flatMap(layer -> layer.samples().map(layer.count()::applyAsInt))
                .append(1)
                .max()
                .get();
        gridStep = roundCount((highest - 1) / COUNT_LABELS + 1);
        ceiling = ((highest - 1) / gridStep + 1) * gridStep;
    }

    /** The least of 1, 2, 5, 10, 20 and so on that reaches the count. */
    private static int roundCount(int least) {
        return IntStream.iterate(1, power -> power * 10)
                .flatMap(power -> IntStream.of(power, 2 * power, 5 * power))
                .filter(round -> round >= least)
                .findFirst()
                .orElseThrow();
    }

    Html html(String description) {
        Html svg = Html.of("svg")
                .with("viewBox", "0 0 " + WIDTH + " " + (bottom + 26))
                .with("role", "img")
                .with("aria-label", description)
                .with("style", "display:block;min-width:640px");
        for (int count = 0; count <= ceiling; count += gridStep) {
            svg.add(
                    Html.of("path")
                            .with("d", "M" + LEFT + " " + y(count) + "H" + RIGHT)
                            .with("style", "stroke:var(--line)"),
                    label(Integer.toString(count), LEFT - 8, y(count) + 4, "end"));
        }
        Duration step = SimulationSummary.roundStep(length, TIME_LABELS);
        for (Duration time = Duration.ZERO; time.compareTo(length) <= 0; time = time.plus(step)) {
            svg.add(
                    Html.of("path")
                            .with("d", "M" + x(time) + " " + bottom + "v5")
                            .with("style", "stroke:var(--quiet)"),
                    label(Durations.format(time), x(time), bottom + 19, "middle"));
        }
        layers.forEach(layer -> svg.add(Html.of("path")
                .with("d", outline(layer))
                .with("style", "fill:" + layer.colour())
                .add(Html.of("title", layer.name()))));
        return Html.of("div.panel.scroll").with("style", "padding:12px 8px 6px").add(svg);
    }

    /** Each column shows the highest count in its time. So the page's size is bounded, and no spike is lost. */
    private String outline(Layer layer) {
        int[] columns = new int[RIGHT - LEFT];
        List<Sample> samples = layer.samples().toJavaList();
        for (int i = 0; i < samples.size(); i++) {
            int from = Math.min(x(samples.get(i).at()), RIGHT - 1);
            int to = Math.max(
                    from + 1, i + 1 < samples.size() ? x(samples.get(i + 1).at()) : RIGHT);
            for (int column = from - LEFT; column < to - LEFT; column++) {
                columns[column] = Math.max(columns[column], layer.count().applyAsInt(samples.get(i)));
            }
        }
        StringBuilder path = new StringBuilder("M" + LEFT + " " + bottom);
        for (int column = 0; column < columns.length; column++) {
            if (column == 0 || columns[column] != columns[column - 1]) {
                path.append('H').append(LEFT + column).append('V').append(y(columns[column]));
            }
        }
        return path + "H" + RIGHT + "V" + bottom + "Z";
    }

    private int x(Duration time) {
        return LEFT + (int) (time.toMillis() * (RIGHT - LEFT) / length.toMillis());
    }

    private int y(long count) {
        return bottom - (int) ((count * (bottom - TOP) + ceiling - 1) / ceiling);
    }

    private static Html label(String text, int x, int y, String anchor) {
        return Html.of("text", text)
                .with("x", Integer.toString(x))
                .with("y", Integer.toString(y))
                .with("text-anchor", anchor)
                .with("style", LABEL);
    }
}
