package dev.stowage.cli.output;

import dev.stowage.cli.html.DrainReport;
import dev.stowage.cli.html.Report;
import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.Drain;
import dev.stowage.estimator.drain.NodeDrain;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.drain.Utilisation;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.List;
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
                .put("moves", Optional.of(node.moves().map(PodTrees::placement)).filter(unused -> node.removable()));
    }

    private static boolean isAboutRoom(Obstacle obstacle) {
        return obstacle.reason() == Obstacle.Reason.NO_PLACE_TO_MOVE_PODS;
    }

    private static double rounded(double share) {
        return Math.round(1000 * share) / 1000.0;
    }

    @Override
    public void describe(Page page) {
        page.line(0, headline());
        pendingNote().ifPresent(note -> page.line(0, note));
        if (!drain.nodes().isEmpty()) {
            page.table(
                    List.of("NODE", "GROUP", "CPU", "MEMORY", "DEVICES", "CAN GO", "WHY"),
                    drain.nodes().map(this::row));
        }
        Vector<NodeDrain> blocked = drain.nodes()
                .filter(node -> node.obstacle().flatMap(Obstacle::pod).isPresent());
        if (!blocked.isEmpty()) {
            page.heading("In the way");
        }
        for (NodeDrain node : blocked) {
            Obstacle obstacle = node.obstacle().orElseThrow();
            page.line(1, obstacle.pod().orElseThrow() + ", on " + node.name());
            obstacle.details().forEach(detail -> page.line(2, detail));
        }
        describeMoves(page, drain.removable().filter(node -> !node.moves().isEmpty()));
        PodSections.notEvaluated(page, "Not evaluated", drain.notEvaluated());
    }

    private static void describeMoves(Page page, Vector<NodeDrain> nodes) {
        if (nodes.size() > NODES_WITH_MOVES) {
            page.heading("For where each pod goes, use -o json or ask about fewer nodes.");
            return;
        }
        for (NodeDrain node : nodes) {
            page.heading("Moves from " + node.name());
            node.moves()
                    .sortBy(Assignment::node)
                    .groupBy(Assignment::node)
                    .forEach((target, moves) -> page.line(
                            1,
                            "to " + target + ": "
                                    + Text.workloads(moves.map(Assignment::pod)).mkString(", ")));
        }
    }

    private String headline() {
        int all = drain.nodes().size();
        String which = drain.removable().size() + " of " + Phrases.count(all, "node") + " can go";
        return which + (mode == Mode.EACH ? ", each taken alone" : all > 1 ? " together" : "")
                + saving().map(saving -> ", saving " + Text.money(saving) + " an hour")
                        .orElse("") + ".";
    }

    private Optional<String> pendingNote() {
        int placed = drain.pendingPlaced().size();
        int pending = placed + drain.stillPending().size();
        return pending == 0
                ? Optional.empty()
                : Optional.of("Before any drain, the nodes have room for " + placed + " of "
                        + Phrases.count(pending, "pending pod") + ".");
    }

    private List<String> row(NodeDrain node) {
        Utilisation use = node.utilisation();
        return List.of(
                node.name(),
                groupOf(node).orElse("-"),
                Text.percent(use.cpu(), 1),
                Text.percent(use.memory(), 1),
                use.devices().isPresent() ? Text.percent(use.devices().getAsDouble(), 1) : "-",
                node.removable()
                        ? "yes"
                        : node.obstacle().orElseThrow().reason() == Obstacle.Reason.NOT_EVALUATED ? "unknown" : "no",
                why(node));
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
    public Optional<Report> report() {
        Report report = DrainReport.of(drain, headline(), node -> groupOf(node).orElse("no group"));
        pendingNote().ifPresent(report::note);
        return Optional.of(report);
    }

    @Override
    public Seq<String> warnings() {
        return drain.warnings();
    }

    @Override
    public Seq<Tree> notEvaluated() {
        return drain.notEvaluated().map(PodTrees::notEvaluated);
    }

    /** A consolidation chooses its own nodes, so one that stays is no failure. */
    @Override
    public boolean leavesPodsUnplaced() {
        return !drain.stillPending().isEmpty()
                || !drain.notEvaluated().isEmpty()
                || (mode != Mode.CONSOLIDATE && !drain.nodes().forAll(NodeDrain::removable));
    }
}
