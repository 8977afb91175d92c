package dev.stowage.cli.html;

import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.NewNode;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Draws nodes as bars, coloured by workload. Identical nodes share a card; if that leaves too many, so do similar ones. */
public final class NodeChart {
    /** How finely similar nodes are told apart, in steps to a full bar, from the first try to the last. */
    private static final List<Integer> STEPS = List.of(20, 10, 4, 2, 0);

    /**
     * A node to draw.
     *
     * @param caption what it has in common with every node that may share its card, such as a group and a zone
     * @param remarks lines under the bars
     */
    public record Node(NodeInfo info, Vector<DeviceCount> devices, String caption, Vector<String> remarks) {
        public static Node of(NewNode node, String group) {
            return new Node(
                    node.info(),
                    node.devices(),
                    group + node.zone().map(zone -> ", " + zone).orElse(""),
                    Vector.empty());
        }
    }

    private record Drawn(Node node, Vector<Gauge> gauges) {}

    private NodeChart() {}

    /** About so many cards at most, which stand for all the nodes. */
    public static Html of(Seq<Node> nodes, Palette palette, int mostCards) {
        Vector<Drawn> drawn = Vector.ofAll(nodes).map(node -> new Drawn(node, Gauge.of(node.info(), node.devices())));
        Collection<List<Drawn>> cards = gathered(drawn, gauge -> gauge);
        for (int i = 0; cards.size() > mostCards && i < STEPS.size(); i++) {
            int steps = STEPS.get(i);
            cards = gathered(drawn, gauge -> Math.round(gauge.share() * steps));
        }
        return Html.of("div.cards").addAll(Vector.ofAll(cards).map(alike -> card(alike, palette)));
    }

    private static Collection<List<Drawn>> gathered(Vector<Drawn> nodes, Function<Gauge, Object> trait) {
        return nodes.toJavaStream()
                .collect(Collectors.groupingBy(
                        drawn -> List.of(drawn.node().caption(), drawn.gauges().map(trait)),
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
                .addAll(first.gauges().map(gauge -> gauge.html(palette)))
                .addAll(first.node().remarks().map(remark -> Html.of("p.remark", remark)));
    }
}
