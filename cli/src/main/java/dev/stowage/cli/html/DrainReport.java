package dev.stowage.cli.html;

import dev.stowage.cli.output.Text;
import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.Drain;
import dev.stowage.estimator.drain.NodeDrain;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.function.Function;

/** The page of {@code stowage drain}. */
public final class DrainReport {
    private static final int CARDS = 36;
    private static final int TARGETS_ON_A_CARD = 4;

    private DrainReport() {}

    /** {@code groupOf} gives the name to show for a node's group. */
    public static Report of(Drain drain, String headline, Function<NodeDrain, String> groupOf) {
        Vector<NodeDrain> going = drain.removable();
        Vector<NodeDrain> staying = drain.nodes().filter(node -> !node.removable());
        Palette palette = new Palette(drain.nodes().map(NodeDrain::info));
        Function<Vector<NodeDrain>, Vector<Html>> chart = nodes -> nodes.isEmpty()
                ? Vector.empty()
                : Vector.of(
                        palette.legend(),
                        NodeChart.of(nodes.map(node -> drawn(node, groupOf.apply(node))), palette, CARDS));
        return new Report("drain", headline)
                .figure(going.size(), "nodes can go")
                .figure(staying.size(), "stay")
                .figure(going.flatMap(NodeDrain::moves).size(), "pods move")
                .trouble(
                        staying.count(
                                node -> node.obstacle().flatMap(Obstacle::pod).isPresent()),
                        "held by a pod")
                .section("The groups compared", groups(drain, groupOf))
                .section("Nodes that can go", chart.apply(going))
                .section("Nodes that stay", chart.apply(staying))
                .section(
                        "Pods in the way",
                        inTheWay(
                                staying.flatMap(node -> node.obstacle().stream().toList())))
                .section("Not evaluated", PodLists.notEvaluated(drain.notEvaluated()));
    }

    private static Html groups(Drain drain, Function<NodeDrain, String> groupOf) {
        Table table = new Table(List.of("Group", "Nodes", "Can go", "Mean utilisation", "Why the others stay"));
        Vector.ofAll(drain.nodes().groupBy(groupOf)).sortBy(group -> group._1).forEach(group -> {
            Vector<NodeDrain> nodes = group._2;
            int going = nodes.count(NodeDrain::removable);
            double used =
                    nodes.map(node -> node.utilisation().highest()).average().get();
            String reasons = nodes.flatMap(node -> node.obstacle().stream().toList())
                    .groupBy(Obstacle::reason)
                    .map(same -> same._2.size() + " " + Text.camelCase(same._1))
                    .mkString(", ");
            table.row(List.of(
                    Table.Cell.of(group._1),
                    Table.Cell.of(nodes.size()),
                    Table.Cell.withBar(going, going, nodes.size()),
                    Table.Cell.withBar(Text.percent(used, 1), used, 1),
                    Table.Cell.of(reasons.isEmpty() ? "-" : reasons)));
        });
        return table.html();
    }

    private static NodeChart.Node drawn(NodeDrain node, String group) {
        return node.obstacle()
                .map(obstacle -> new NodeChart.Node(
                        node.info(),
                        node.devices(),
                        group + ", " + Text.camelCase(obstacle.reason()),
                        obstacle.pod().map(pod -> Vector.of("held by " + pod)).orElse(obstacle.details())))
                .orElseGet(() -> new NodeChart.Node(node.info(), node.devices(), group, moves(node)));
    }

    private static Vector<String> moves(NodeDrain node) {
        Vector<String> lines = Vector.ofAll(
                        node.moves().sortBy(Assignment::node).groupBy(Assignment::node))
                .map(target -> Text.someWorkloads(target._2.map(Assignment::pod)) + " → " + target._1);
        return lines.size() <= TARGETS_ON_A_CARD
                ? lines
                : lines.take(TARGETS_ON_A_CARD)
                        .append("and others to " + Phrases.count(lines.size() - TARGETS_ON_A_CARD, "more node"));
    }

    /** One entry for each reason and workload, with the details of its first pod. */
    private static Vector<Html> inTheWay(Vector<Obstacle> obstacles) {
        Vector<Html> entries = Vector.ofAll(obstacles
                        .filter(obstacle -> obstacle.pod().isPresent())
                        .sortBy(Obstacle::reason)
                        .groupBy(obstacle -> List.of(
                                obstacle.reason(),
                                Palette.workloadOf(obstacle.pod().orElseThrow())))
                        .values())
                .map(same -> PodLists.entry(
                        Text.camelCase(same.head().reason()),
                        same.map(obstacle -> obstacle.pod().orElseThrow()),
                        same.head().details()));
        return entries.size() <= CARDS
                ? entries
                : entries.take(CARDS)
                        .append(Html.of("details")
                                .add(Html.of("summary", (entries.size() - CARDS) + " more"))
                                .addAll(entries.drop(CARDS)));
    }
}
