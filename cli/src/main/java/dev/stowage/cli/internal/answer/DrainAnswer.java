package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Money;
import dev.stowage.cli.internal.document.NodeChart;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.Drain;
import dev.stowage.estimator.drain.NodeDrain;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.drain.Utilisation;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/** The answer of {@code stowage drain}. */
public record DrainAnswer(Drain drain, Mode mode, NodeGroups groups) implements Answer {
    /** In a longer answer, only the JSON and YAML forms list each move. */
    private static final int NODES_WITH_MOVES = 20;

    /** Which question was asked. */
    public enum Mode {
        EACH,
        TOGETHER,
        CONSOLIDATE
    }

    @Override
    public String kind() {
        return "Drain";
    }

    @Override
    public Tree fields() {
        return new Tree()
                .put("mode", Text.flagValue(mode))
                .put("removable", drain.removable().size())
                .put("savingPerHour", saving())
                .put("nodes", drain.nodes().map(this::node))
                .put("pendingPlaced", drain.pendingPlaced().map(PodTrees::placement))
                .put("stillPending", drain.stillPending());
    }

    private Optional<BigDecimal> saving() {
        return mode == Mode.EACH || drain.removable().isEmpty() ? Optional.empty() : drain.savingPerHour(groups);
    }

    private Optional<String> groupOf(NodeDrain node) {
        return groups.groupOf(node.info().spec()).map(NodeGroup::name);
    }

    private Tree node(NodeDrain node) {
        Utilisation use = node.utilisation();
        return new Tree()
                .put("node", node.name())
                .put("group", groupOf(node))
                .put("removable", node.removable())
                .put("reason", node.obstacle().map(obstacle -> Text.camelCase(obstacle.reason())))
                .put(
                        "blockingPod",
                        node.obstacle()
                                .filter(obstacle -> !isAboutRoom(obstacle))
                                .flatMap(Obstacle::pod))
                .put(
                        "unplacedPod",
                        node.obstacle().filter(DrainAnswer::isAboutRoom).flatMap(Obstacle::pod))
                .put("details", node.obstacle().map(Obstacle::details))
                .put(
                        "utilisation",
                        new Tree()
                                .put("cpu", rounded(use.cpu()))
                                .put("memory", rounded(use.memory()))
                                .put(
                                        "devices",
                                        use.devices().stream()
                                                .mapToObj(DrainAnswer::rounded)
                                                .findFirst()))
                .putIf(node.removable(), "moves", node.moves().map(PodTrees::placement));
    }

    private static boolean isAboutRoom(Obstacle obstacle) {
        return obstacle.reason() == Obstacle.Reason.NO_PLACE_TO_MOVE_PODS;
    }

    private static double rounded(double share) {
        return Math.round(1000 * share) / 1000.0;
    }

    @Override
    public Document document() {
        Vector<NodeDrain> going = drain.removable();
        Vector<NodeDrain> staying = drain.nodes().filter(node -> !node.removable());
        Vector<NodeDrain> held =
                staying.filter(node -> node.obstacle().flatMap(Obstacle::pod).isPresent());
        Document document = new Document(headline())
                .figure(going.size(), "nodes can go")
                .figure(staying.size(), "stay")
                .figure(going.flatMap(NodeDrain::moves).size(), "pods move")
                .trouble(held.size(), "held by a pod");
        pendingNote().ifPresent(document::note);
        return document.add(table())
                .section("In the way", Block.items(held.map(DrainAnswer::inTheWay)))
                .section("Nodes that can go", NodeChart.of(going.map(this::card)))
                .section("Nodes that stay", NodeChart.of(staying.map(this::card)))
                .folded("Moves", moves(going.filter(node -> !node.moves().isEmpty())));
    }

    private static Block.Item inTheWay(NodeDrain node) {
        Obstacle obstacle = node.obstacle().orElseThrow();
        return new Block.Item(
                Text.camelCase(obstacle.reason()),
                obstacle.pod().orElseThrow() + ", on " + node.name(),
                obstacle.details());
    }

    private NodeChart.Card card(NodeDrain node) {
        return new NodeChart.Card(
                node.info(),
                node.devices(),
                groupOf(node).orElse("no group")
                        + node.obstacle()
                                .map(obstacle -> ", " + Text.camelCase(obstacle.reason()))
                                .orElse(""),
                groups.groupOf(node.info().spec()).flatMap(NodeGroup::pricePerHour),
                Vector.of(why(node)));
    }

    private static Block moves(Vector<NodeDrain> nodes) {
        if (nodes.size() > NODES_WITH_MOVES) {
            return Block.paragraph("For where each pod goes, use -o json or ask about fewer nodes.");
        }
        return Block.items(nodes.map(node -> Block.Item.of(
                "from " + node.name(),
                node.moves()
                        .sortBy(Assignment::node)
                        .groupBy(Assignment::node)
                        .map(target -> "to " + target._1 + ": "
                                + Text.workloads(target._2.map(Assignment::pod)).mkString(", ")))));
    }

    private String headline() {
        int all = drain.nodes().size();
        String which = drain.removable().size() + " of " + Phrases.count(all, "node") + " can go";
        return which + (mode == Mode.EACH ? ", each taken alone" : all > 1 ? " together" : "")
                + saving().map(saving -> ", saving " + Money.perHour(saving)).orElse("") + ".";
    }

    private Optional<String> pendingNote() {
        int placed = drain.pendingPlaced().size();
        int pending = placed + drain.stillPending().size();
        return pending == 0
                ? Optional.empty()
                : Optional.of("Before any drain, the nodes have room for " + placed + " of "
                        + Phrases.count(pending, "pending pod") + ".");
    }

    private Table table() {
        Table table = new Table("Node", "Group", "CPU", "Memory", "Devices", "Can go", "Why");
        for (NodeDrain node : drain.nodes()) {
            Utilisation use = node.utilisation();
            table.row(
                    node.name(),
                    groupOf(node),
                    Text.percent(use.cpu(), 1),
                    Text.percent(use.memory(), 1),
                    use.devices().isPresent() ? Text.percent(use.devices().getAsDouble(), 1) : "",
                    node.obstacle()
                            .map(obstacle -> obstacle.reason() == Obstacle.Reason.NOT_EVALUATED ? "unknown" : "no")
                            .orElse("yes"),
                    why(node));
        }
        return table;
    }

    private static String why(NodeDrain node) {
        return node.obstacle()
                .map(obstacle -> Text.camelCase(obstacle.reason()) + ": "
                        + obstacle.pod()
                                .map(PodInfo::toString)
                                .orElseGet(() -> obstacle.details().mkString("; ")))
                .orElseGet(() -> node.moves().isEmpty()
                        ? "no pod has to move"
                        : "room for its " + Phrases.count(node.moves().size(), "pod"));
    }

    @Override
    public Seq<String> warnings() {
        return drain.warnings();
    }

    @Override
    public Seq<NotEvaluated> notEvaluated() {
        return drain.notEvaluated();
    }

    /** A consolidation chooses its own nodes, so one that stays is no failure. */
    @Override
    public boolean leavesPodsUnplaced() {
        return !drain.stillPending().isEmpty()
                || (mode != Mode.CONSOLIDATE && !drain.nodes().forAll(NodeDrain::removable));
    }
}
