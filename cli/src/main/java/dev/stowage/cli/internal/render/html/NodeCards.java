package dev.stowage.cli.internal.render.html;

import dev.stowage.cli.internal.document.Money;
import dev.stowage.cli.internal.document.NodeChart;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Vector;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws a {@link NodeChart}. */
final class NodeCards {
    private static final String INSTANCE_TYPE = "node.kubernetes.io/instance-type";

    /** How finely similar nodes are told apart, in steps to a full bar, from the first try to the last. */
    private static final List<Integer> STEPS = List.of(20, 10, 4, 2, 0);

    private record Drawn(NodeChart.Card node, Vector<Gauge> gauges) {
        String machine() {
            return Stream.concat(
                            Stream.ofNullable(node.info().labels().get(INSTANCE_TYPE)),
                            node.pricePerHour().map(price -> Money.total(price) + " an hour").stream())
                    .map(part -> part + " · ")
                    .collect(Collectors.joining());
        }
    }

    private NodeCards() {}

    static Html of(NodeChart chart, Palette palette) {
        Vector<Drawn> drawn = chart.cards().map(card -> new Drawn(card, Gauge.of(card, chart)));
        Vector<List<Drawn>> cards =
                chart.mostCards().map(most -> Vector.ofAll(merged(drawn, most))).orElseGet(() -> drawn.map(List::of));
        return Html.of("div")
                .add(palette.legend(chart), Html.of("div.cards").addAll(cards.map(alike -> card(alike, palette))));
    }

    private static Collection<List<Drawn>> merged(Vector<Drawn> nodes, int mostCards) {
        Collection<List<Drawn>> cards = gathered(nodes, gauge -> gauge);
        for (int i = 0; cards.size() > mostCards && i < STEPS.size(); i++) {
            int steps = STEPS.get(i);
            cards = gathered(nodes, gauge -> Math.round(gauge.share() * steps));
        }
        return cards;
    }

    private static Collection<List<Drawn>> gathered(Vector<Drawn> nodes, Function<Gauge, Object> trait) {
        return nodes.toJavaStream()
                .collect(Collectors.groupingBy(
                        drawn -> List.of(
                                drawn.node().caption(),
                                drawn.machine(),
                                drawn.gauges().map(trait)),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    private static Html card(List<Drawn> alike, Palette palette) {
        Drawn first = alike.get(0);
        Html title = Html.of("div.title").add(Html.of("b", first.node().info().name()));
        if (alike.size() > 1) {
            boolean identical = alike.stream().allMatch(other -> other.gauges().equals(first.gauges()));
            title.add(Html.of("span.badge", "+ " + (alike.size() - 1) + (identical ? " identical" : " similar"))
                    .with(
                            "title",
                            Phrases.some(alike.stream()
                                    .skip(1)
                                    .map(other -> other.node().info().name()))));
        }
        return Html.of("div.card")
                .add(title, Html.of("div.quiet", first.node().caption()))
                .add(Html.of(
                        "div.quiet",
                        first.machine()
                                + Phrases.count(first.node().info().pods().size(), "pod")))
                .addAll(first.gauges().map(gauge -> gauge.html(palette)))
                .addAll(first.node().remarks().map(remark -> Html.of("p.remark", remark)));
    }
}
