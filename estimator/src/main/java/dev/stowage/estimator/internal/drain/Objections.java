package dev.stowage.estimator.internal.drain;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says why stranded pods have no node, from what the open nodes say to them while the snapshot is still in that state. */
final class Objections {
    private static final int NODES_QUOTED = 50;

    /** Asking every node is the dearest part of a drain that fails, so further pods are explained only within this many checks. */
    private static final int CHECKS = 4000;

    private static final String REMEDY = "add a node that takes it, or make room on one";

    private final ClusterSnapshot snapshot;
    private final SchedulerPluginRunner runner;
    private final List<NotEvaluated> doubts = new ArrayList<>();
    private final Map<Object, Vector<String>> detailsByKind = new HashMap<>();
    private int checks;

    private Objections(ClusterSnapshot snapshot, SchedulerPluginRunner runner) {
        this.snapshot = snapshot;
        this.runner = runner;
    }

    static Moves explain(
            ClusterSnapshot snapshot, SchedulerPluginRunner runner, List<Assignment> placed, List<PodInfo> stranded) {
        Objections objections = new Objections(snapshot, runner);
        List<Obstacle> obstacles = new ArrayList<>();
        stranded.forEach(pod -> obstacles.add(objections.to(pod)));
        return new Moves(
                Vector.ofAll(placed), Vector.ofAll(obstacles), Vector.ofAll(objections.doubts), Optional.empty());
    }

    private Obstacle to(PodInfo pod) {
        Vector<String> ofATwin = detailsByKind.get(Twins.kindOf(pod));
        if (ofATwin != null) {
            return noPlace(pod, ofATwin);
        }
        return checks < CHECKS ? askEveryNode(pod) : noPlace(pod, Vector.of("no other node takes it"));
    }

    /** A doubt if any node has one, and otherwise each plugin's objection. */
    private Obstacle askEveryNode(PodInfo pod) {
        checks += snapshot.nodeCount();
        SchedulingCycle cycle = runner.startCycle(snapshot, pod);
        Map<String, List<NodeInfo>> byPlugin = new HashMap<>();
        for (NodeInfo node : snapshot.listNodeInfos()) {
            if (Cordon.isOpen(node)) {
                Verdict verdict = cycle.filter(node);
                if (verdict.outcome() != Verdict.Outcome.REJECTED) {
                    return doubt(
                            pod,
                            verdict.fits()
                                    ? Verdict.notEvaluated("passes the filters on " + node.name()
                                            + ", but a plugin refuses it in Reserve")
                                    : verdict);
                }
                byPlugin.computeIfAbsent(verdict.plugin(), unused -> new ArrayList<>())
                        .add(node);
            }
        }
        // The last plugin to object comes first: those are the nodes that came closest.
        List<String> plugins =
                runner.filtersFor(pod).stream().map(FilterPlugin::name).toList();
        Vector<String> details = byPlugin.isEmpty()
                ? Vector.of("no other node is ready to take it")
                : Vector.ofAll(byPlugin.keySet())
                        .sortBy(plugin -> -plugins.indexOf(plugin))
                        .map(plugin -> objection(cycle, requireNonNull(byPlugin.get(plugin))));
        detailsByKind.put(Twins.kindOf(pod), details);
        return noPlace(pod, details);
    }

    private Obstacle doubt(PodInfo pod, Verdict verdict) {
        NotEvaluated doubt = NotEvaluated.of(pod, verdict);
        doubts.add(doubt);
        Obstacle obstacle = Obstacle.of(Obstacle.Reason.NOT_EVALUATED, pod, doubt.reason());
        return doubt.missingKind()
                .map(kind -> obstacle.liftedBy("save the " + kind + " objects too"))
                .orElse(obstacle);
    }

    private static Obstacle noPlace(PodInfo pod, Vector<String> details) {
        return new Obstacle(Obstacle.Reason.NO_PLACE_TO_MOVE_PODS, Optional.of(pod), details, Optional.of(REMEDY));
    }

    private static String objection(SchedulingCycle cycle, List<NodeInfo> nodes) {
        Verdict first = cycle.filter(nodes.get(0));
        List<NodeInfo> alike = nodes.stream()
                .limit(NODES_QUOTED)
                .filter(node -> cycle.filter(node).reasons().equals(first.reasons()))
                .toList();
        List<String> details = cycle.details(first, alike);
        return Phrases.count(nodes.size(), "node") + ", " + first.plugin()
                + (alike.size() < nodes.size() ? "; on " + alike.size() + " of them: " : ": ")
                + String.join("; ", details.isEmpty() ? first.reasons() : details);
    }
}
