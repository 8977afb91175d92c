package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Money;
import dev.stowage.cli.internal.document.NodeChart;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.Concentration;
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
                                .filter(obstacle -> !Blockers.isAboutRoom(obstacle))
                                .flatMap(Obstacle::pod))
                .put(
                        "unplacedPod",
                        node.obstacle().filter(Blockers::isAboutRoom).flatMap(Obstacle::pod))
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
                .put("blockers", node.blockers().map(Blockers::tree))
                .putIf(node.removable(), "moves", node.moves().map(PodTrees::placement))
                .putIf(
                        !node.concentrations().isEmpty(),
                        "concentrations",
                        node.concentrations().map(DrainAnswer::concentration))
                .putIf(!node.withoutRequests().isEmpty(), "withoutRequests", node.withoutRequests())
                .putIf(!node.withoutController().isEmpty(), "withoutController", node.withoutController());
    }

    private static Tree concentration(Concentration one) {
        return new Tree()
                .put("kind", one.workload().kind())
                .put("workload", one.namespace() + "/" + one.workload().name())
                .put(Text.flagValue(one.scope()), one.place());
    }

    private static double rounded(double share) {
        return Math.round(1000 * share) / 1000.0;
    }

    @Override
    public Document document() {
        Vector<NodeDrain> going = drain.removable();
        Vector<NodeDrain> staying = drain.nodes().filter(node -> !node.removable());
        Vector<NodeDrain> held = staying.filter(
                node -> node.blockers().exists(obstacle -> obstacle.pod().isPresent()));
        Document document = new Document(headline())
                .figure(going.size(), "nodes can go")
                .figure(staying.size(), "stay")
                .figure(going.flatMap(NodeDrain::moves).size(), "pods move")
                .trouble(held.size(), "held by a pod");
        int unknown = staying.count(DrainAnswer::isUnknown);
        if (unknown > 0 && unknown < drain.nodes().size()) {
            document.caveat("There is no answer for " + Phrases.count(unknown, "node") + ".");
        }
        pendingNote().ifPresent(document::note);
        if (mode != Mode.EACH && going.size() > 1) {
            document.note("Cordon all of them first, and then drain them in this order.");
        }
        return document.add(table())
                .section("In the way", Blockers.of(staying, NodeDrain::name, DrainAnswer::toLift))
                .section("Left on one node or in one zone", concentrations(going))
                .section(
                        "Moved with no request, so no room is kept for them",
                        pods(going.flatMap(NodeDrain::withoutRequests)))
                .section(
                        "Evicted for good, since no controller creates them again",
                        pods(going.flatMap(NodeDrain::withoutController)))
                .section("Nodes that can go", NodeChart.of(going.map(this::card)))
                .section("Nodes that stay", NodeChart.of(staying.map(this::card)))
                .folded("Moves", moves(going.filter(node -> !node.moves().isEmpty())));
    }

    /** The table has already said all that there is to say of a blocker with no pod and no remedy. */
    private static Vector<Obstacle> toLift(NodeDrain node) {
        return node.blockers()
                .filter(obstacle -> obstacle.pod().isPresent()
                        || obstacle.remedy().isPresent()
                        || node.blockers().size() > 1);
    }

    private Block concentrations(Vector<NodeDrain> going) {
        return Block.list(going.flatMap(node -> node.concentrations()
                        .map(one -> one.workload().kind() + " " + one.namespace() + "/"
                                + one.workload().name()
                                + (one.scope() == Concentration.Scope.NODE ? ": on " : ": in ") + one.place()
                                + (mode == Mode.EACH ? ", without " + node.name() : "")))
                .distinct());
    }

    private static Block pods(Vector<PodInfo> pods) {
        return Block.list(Text.workloads(pods));
    }

    private NodeChart.Card card(NodeDrain node) {
        return new NodeChart.Card(
                node.info(),
                node.devices(),
                groupOf(node).orElse("no group")
                        + node.obstacle()
                                .map(obstacle -> ", " + Text.camelCase(obstacle.reason()))
                                .orElse(""),
                groups.priceOf(node.info().spec()),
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
        if (all > 0 && drain.nodes().forAll(DrainAnswer::isUnknown)) {
            return "There is no answer for " + Phrases.count(all, "node") + ".";
        }
        String which = drain.removable().size() + " of " + Phrases.count(all, "node") + " can go";
        return which + (mode == Mode.EACH ? ", each taken alone" : all > 1 ? " together" : "")
                + saving().map(saving -> ", saving " + Money.perHour(saving)).orElse("") + ".";
    }

    private static boolean isUnknown(NodeDrain node) {
        return !node.removable() && node.blockers().forAll(Blockers::isDoubt);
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
                    node.removable() ? "yes" : isUnknown(node) ? "unknown" : "no",
                    why(node));
        }
        return table;
    }

    private static String why(NodeDrain node) {
        if (!node.removable()) {
            return Blockers.summary(node.blockers());
        }
        return node.moves().isEmpty()
                ? "no pod has to move"
                : "room for its " + Phrases.count(node.moves().size(), "pod");
    }

    @Override
    public Seq<String> assumptions() {
        return drain.assumesNoBudgets() ? Vector.of(Blockers.NO_BUDGETS) : Vector.empty();
    }

    @Override
    public Seq<String> warnings() {
        return saving().isPresent() ? drain.warnings().appendAll(groups.warnings()) : drain.warnings();
    }

    @Override
    public Seq<NotEvaluated> notEvaluated() {
        return drain.notEvaluated();
    }

    /** A consolidation chooses its own nodes, so one that stays is no failure, unless it was not evaluated. */
    @Override
    public boolean leavesPodsUnplaced() {
        return !drain.stillPending().isEmpty()
                || drain.nodes().exists(node -> node.blockers().exists(Blockers::isDoubt))
                || (mode != Mode.CONSOLIDATE && !drain.nodes().forAll(NodeDrain::removable));
    }
}
