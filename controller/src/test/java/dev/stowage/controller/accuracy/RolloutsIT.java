package dev.stowage.controller.accuracy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.Eventually;
import dev.stowage.estimator.timeline.ClusterSimulator;
import dev.stowage.estimator.timeline.PodHistory;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.TestFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Applies random changes on the real control plane, and compares where each rollout ends with what Stowage said before. */
class RolloutsIT {
    @RegisterExtension
    static final ControlPlane PLANE = new ControlPlane();

    private static final int CHANGES = 48;

    @Test
    void rolloutsFinishOrStallAndLeaveThePodsThatStowageForetold() throws Exception {
        Random random = new Random(Long.getLong("seed", 14));
        List<RandomChange> changes = IntStream.range(0, CHANGES)
                .mapToObj(i -> RandomChange.of("case-" + i, random))
                .toList();
        String manifests = changes.stream().map(RandomChange::after).collect(Collectors.joining());
        try (RealRollouts rollouts = new RealRollouts(PLANE)) {
            rollouts.setUp(changes);

            Path dump = TestFiles.containing(PLANE.kubectl(
                    "get", "nodes,pods,deployments,replicasets,statefulsets,daemonsets", "-A", "-o", "json"));
            Cluster cluster = Cluster.read(List.of(dump, TestFiles.containing(manifests)));
            Map<String, String> foretold = foretell(cluster, changes);

            rollouts.apply(changes);
            // A busy controller may only seem to have come to rest, so a difference counts once it has lasted.
            Map<String, String> real = Eventually.eventuallyGet(() -> {
                Map<String, String> ends = rollouts.ends(changes);
                assertThat(changes.stream()
                                .filter(change ->
                                        !ends.get(change.namespace()).equals(foretold.get(change.namespace())))
                                .map(change -> "%s%s  real: %s%n  told: %s%n"
                                        .formatted(
                                                change.before(),
                                                change.after(),
                                                ends.get(change.namespace()),
                                                foretold.get(change.namespace()))))
                        .isEmpty();
                return ends;
            });

            System.out.printf(
                    "%d changes, of which %d do not finish%n",
                    CHANGES,
                    real.values().stream()
                            .filter(end -> end.startsWith("stalls"))
                            .count());
            assertThat(real.values())
                    .anyMatch(end -> end.startsWith("stalls"))
                    .anyMatch(end -> end.startsWith("finishes") && end.contains("v2"));
        }
    }

    private static Map<String, String> foretell(Cluster cluster, List<RandomChange> changes) {
        Map<String, String> pods = new HashMap<>();
        Map<String, PodInfo> known = new HashMap<>();
        ClusterContents start = ClusterContents.of(cluster).beforeRollouts();
        start.state()
                .nodes()
                .forEach(node -> node.pods().forEach(pod -> pods.put(pod.toString(), RolloutEnds.describe(pod, true))));
        List<TraceEntry> trace = new ArrayList<>();
        Simulation run = new ClusterSimulator()
                .withTrace(trace::add)
                .playRollouts(cluster)
                .orElseThrow();
        cluster.workloads().stream()
                .filter(workload -> workload.kind().equals("DaemonSet"))
                .forEach(workload -> known.put(workload.key().namespace(), workload.newPod(0)));
        trace.forEach(entry -> {
            String namespace = entry.subject().replaceFirst("/.*", "");
            if (entry.kind() == TraceEntry.Kind.REMOVED) {
                pods.remove(entry.subject());
            } else if (entry.kind() == TraceEntry.Kind.CREATED && known.containsKey(namespace)) {
                // A DaemonSet's pod that has room never waits, so it has no history.
                pods.put(entry.subject(), RolloutEnds.describe(known.get(namespace), true));
            } else if (entry.kind() == TraceEntry.Kind.BOUND || entry.kind() == TraceEntry.Kind.REJECTED) {
                PodInfo pod = run.pods()
                        .map(PodHistory::pod)
                        .findLast(each -> each.toString().equals(entry.subject()))
                        .get();
                pods.put(entry.subject(), RolloutEnds.describe(pod, entry.kind() == TraceEntry.Kind.BOUND));
            }
        });
        Set<String> stalled = new HashSet<>();
        run.rollouts()
                .filter(rollout -> !rollout.finishes())
                .forEach(rollout -> stalled.add(rollout.workload().replaceAll(".* |/.*", "")));
        run.refused().flatMap(RefusedPods::pods).forEach(pod -> stalled.add(pod.namespace()));
        run.pods()
                .filter(pod -> pod.outcome() == PodHistory.Outcome.WAITING)
                .forEach(pod -> stalled.add(pod.pod().namespace()));
        return RolloutEnds.of(changes, namespace -> !stalled.contains(namespace), pods);
    }
}
