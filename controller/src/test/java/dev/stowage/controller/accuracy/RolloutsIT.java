package dev.stowage.controller.accuracy;

import static dev.stowage.controller.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.Eventually;
import dev.stowage.controller.autoscaler.Kubelets;
import dev.stowage.estimator.timeline.ClusterSimulator;
import dev.stowage.estimator.timeline.PodHistory;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.TestFiles;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Applies random changes on the real control plane, and compares where each rollout ends with what Stowage said before. */
class RolloutsIT {
    @RegisterExtension
    static final ControlPlane PLANE = new ControlPlane();

    private static final int CHANGES = 48;
    private static final Duration QUIET = Duration.ofSeconds(20);

    @Test
    void rolloutsFinishOrStallAndLeaveThePodsThatStowageForetold() throws Exception {
        Random random = new Random(Long.getLong("seed", 14));
        List<RandomChange> changes = IntStream.range(0, CHANGES)
                .mapToObj(i -> RandomChange.of("case-" + i, random))
                .toList();
        String manifests = changes.stream().map(RandomChange::after).collect(Collectors.joining());
        Kubelets kubelets = new Kubelets(PLANE.admin());
        try (kubelets) {
            PLANE.apply(changes.stream().map(RandomChange::before).collect(Collectors.joining()));
            eventually(() -> assertThat(finished()).hasSize(CHANGES));

            Path dump = TestFiles.containing(PLANE.kubectl(
                    "get", "nodes,pods,deployments,replicasets,statefulsets,daemonsets", "-A", "-o", "json"));
            Cluster cluster = Cluster.read(List.of(dump, TestFiles.containing(manifests)));
            Map<String, String> foretold = foretell(cluster, changes);

            // A quota admits nothing until its controller has counted, and the order of a file's objects is no part of
            // the test.
            PLANE.apply(Stream.of(manifests.split("(?=---\n)", -1))
                    .filter(object -> object.contains("ResourceQuota"))
                    .collect(Collectors.joining()));
            eventually(() -> assertThat(PLANE.list(ResourceQuota.class))
                    .allMatch(quota -> !quota.getStatus().getUsed().isEmpty()));
            PLANE.apply(manifests);
            // A busy controller may only seem to have come to rest, so a difference counts once it has lasted.
            Map<String, String> real = Eventually.eventuallyGet(() -> {
                Map<String, String> ends = whenQuiet(changes);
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
                .forEach(node -> node.pods().forEach(pod -> pods.put(pod.toString(), describe(pod, true))));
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
                pods.put(entry.subject(), describe(known.get(namespace), true));
            } else if (entry.kind() == TraceEntry.Kind.BOUND || entry.kind() == TraceEntry.Kind.REJECTED) {
                PodInfo pod = run.pods()
                        .map(PodHistory::pod)
                        .findLast(each -> each.toString().equals(entry.subject()))
                        .get();
                pods.put(entry.subject(), describe(pod, entry.kind() == TraceEntry.Kind.BOUND));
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
        return ends(changes, namespace -> !stalled.contains(namespace), pods);
    }

    /** Where the changes have come to once nothing has moved for a while. */
    private static Map<String, String> whenQuiet(List<RandomChange> changes) {
        Map<String, String> last = Map.of();
        Instant nudged = Instant.EPOCH;
        for (Instant since = Instant.now();
                Instant.now().isBefore(since.plus(QUIET));
                Eventually.pause(Duration.ofSeconds(1))) {
            // After a refusal by a quota, a ReplicaSet waits ever longer before it tries again, unless it is changed.
            if (since.plusSeconds(QUIET.toSeconds() / 2).isBefore(Instant.now()) && since.isAfter(nudged)) {
                nudged = Instant.now();
                PLANE.kubectl(
                        "annotate",
                        "replicasets,statefulsets,daemonsets",
                        "--all",
                        "-A",
                        "--overwrite",
                        "nudged=" + nudged.getEpochSecond());
            }
            Map<String, String> pods = new HashMap<>();
            PLANE.list(Pod.class).stream()
                    .map(new CoreConverter()::pod)
                    .forEach(pod ->
                            pods.put(pod.toString(), describe(pod, pod.state().ready())));
            Map<String, String> now = ends(changes, finished()::contains, pods);
            since = now.equals(last) ? since : Instant.now();
            last = now;
        }
        return last;
    }

    /** The namespaces whose workload has all its pods ready, and has replaced those that its strategy replaces. */
    private static Set<String> finished() {
        Set<String> done = new HashSet<>();
        PLANE.list(Deployment.class)
                .forEach(each -> note(
                        done,
                        each,
                        each.getSpec().getReplicas(),
                        each.getStatus().getReadyReplicas(),
                        each.getStatus().getReplicas(),
                        Boolean.TRUE.equals(each.getSpec().getPaused())
                                ? 0
                                : each.getSpec().getReplicas(),
                        each.getStatus().getUpdatedReplicas()));
        PLANE.list(StatefulSet.class).forEach(each -> {
            var rolling = each.getSpec().getUpdateStrategy().getRollingUpdate();
            note(
                    done,
                    each,
                    each.getSpec().getReplicas(),
                    each.getStatus().getReadyReplicas(),
                    each.getStatus().getReplicas(),
                    rolling == null ? 0 : each.getSpec().getReplicas() - rolling.getPartition(),
                    each.getStatus().getUpdatedReplicas());
        });
        PLANE.list(DaemonSet.class)
                .forEach(each -> note(
                        done,
                        each,
                        3,
                        each.getStatus().getNumberReady(),
                        each.getStatus().getCurrentNumberScheduled(),
                        each.getSpec().getUpdateStrategy().getType().equals("OnDelete") ? 0 : 3,
                        each.getStatus().getUpdatedNumberScheduled()));
        return done;
    }

    private static void note(
            Set<String> done,
            HasMetadata workload,
            Integer wanted,
            Integer ready,
            Integer all,
            int toUpdate,
            Integer updated) {
        if (wanted.equals(ready) && wanted.equals(all) && Objects.requireNonNullElse(updated, 0) >= toUpdate) {
            done.add(workload.getMetadata().getNamespace());
        }
    }

    private static Map<String, String> ends(
            List<RandomChange> changes, Predicate<String> finishes, Map<String, String> pods) {
        return changes.stream()
                .map(RandomChange::namespace)
                .collect(Collectors.toMap(
                        namespace -> namespace,
                        namespace -> (finishes.test(namespace) ? "finishes " : "stalls ")
                                + pods.entrySet().stream()
                                        .filter(pod -> pod.getKey().startsWith(namespace + "/"))
                                        .map(Map.Entry::getValue)
                                        .sorted()
                                        .toList()));
    }

    private static String describe(PodInfo pod, boolean runs) {
        return pod.shape().images().get(0).replaceFirst(".*:", "") + " "
                + pod.shape().requests().milliCpu() + "m " + (runs ? "runs" : "waits");
    }
}
