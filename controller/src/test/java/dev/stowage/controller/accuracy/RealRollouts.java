package dev.stowage.controller.accuracy;

import static dev.stowage.controller.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.Eventually;
import dev.stowage.controller.autoscaler.Kubelets;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Plays changes on a real control plane.
 *
 * <p>Kubernetes now and then admits more pods than a quota allows: when a pod goes, the quota's controller counts again from a cache
 * that lacks the pods just admitted (kubernetes/kubernetes#123434). Such a run is not one to compare with, so it is played again.
 */
final class RealRollouts implements AutoCloseable {
    private static final Duration QUIET = Duration.ofSeconds(20);
    private static final int MOST_REPLAYS = 8;

    private final ControlPlane plane;
    private final Kubelets kubelets;
    private final Set<String> overQuota = ConcurrentHashMap.newKeySet();

    RealRollouts(ControlPlane plane) {
        this.plane = plane;
        this.kubelets = new Kubelets(plane.admin());
    }

    /** Returns once the workloads run as they are before the changes. */
    void setUp(List<RandomChange> changes) {
        plane.apply(changes.stream().map(RandomChange::before).collect(Collectors.joining()));
        eventually(() -> assertThat(finished())
                .containsAll(changes.stream().map(RandomChange::namespace).toList()));
    }

    void apply(List<RandomChange> changes) {
        String manifests = changes.stream().map(RandomChange::after).collect(Collectors.joining());
        // A quota admits nothing until its controller has counted, and the order of a file's objects is no part of the
        // test.
        plane.apply(Stream.of(manifests.split("(?=---\n)", -1))
                .filter(object -> object.contains("ResourceQuota"))
                .collect(Collectors.joining()));
        eventually(() -> assertThat(plane.list(ResourceQuota.class))
                .allMatch(quota -> !quota.getStatus().getUsed().isEmpty()));
        List<ResourceQuota> quotas = plane.list(ResourceQuota.class);
        changes.forEach(change -> overQuota.remove(change.namespace()));
        kubelets.observe(pods -> quotas.stream()
                .filter(quota -> isExceeded(quota, pods))
                .forEach(quota -> overQuota.add(quota.getMetadata().getNamespace())));
        plane.apply(manifests);
    }

    /** Where the changes have come to once nothing has moved for a while, in a run that kept to its quota. */
    Map<String, String> ends(List<RandomChange> changes) {
        for (int replays = 0; ; replays++) {
            Map<String, String> ends = whenQuiet(changes);
            List<RandomChange> spoilt = changes.stream()
                    .filter(change -> overQuota.contains(change.namespace()))
                    .toList();
            if (spoilt.isEmpty()) {
                return ends;
            }
            assertThat(replays)
                    .as("replays after which %s are still over quota", overQuota)
                    .isLessThan(MOST_REPLAYS);
            System.out.printf("played again, because the cluster went over their quota: %s%n", overQuota);
            spoilt.forEach(this::tearDown);
            setUp(spoilt);
            apply(spoilt);
        }
    }

    @Override
    public void close() throws InterruptedException {
        kubelets.close();
    }

    private void tearDown(RandomChange change) {
        plane.kubectl(
                "delete",
                change.kind() + ",ResourceQuota",
                "--all",
                "--cascade=foreground",
                "--namespace",
                change.namespace());
    }

    /** A change's quota has room for the pods that run before it, so any excess was admitted in spite of the quota. */
    private static boolean isExceeded(ResourceQuota quota, List<Pod> pods) {
        LongSummaryStatistics milliCpu = pods.stream()
                .filter(pod -> pod.getMetadata()
                        .getNamespace()
                        .equals(quota.getMetadata().getNamespace()))
                .map(new CoreConverter()::pod)
                .collect(
                        Collectors.summarizingLong(pod -> pod.shape().requests().milliCpu()));
        Map<String, Long> used = Map.of("pods", milliCpu.getCount(), "requests.cpu", milliCpu.getSum() / 1000);
        return quota.getSpec().getHard().entrySet().stream()
                .anyMatch(hard -> used.get(hard.getKey())
                        > hard.getValue().getNumericalAmount().longValue());
    }

    private Map<String, String> whenQuiet(List<RandomChange> changes) {
        Map<String, String> last = Map.of();
        Instant nudged = Instant.EPOCH;
        for (Instant since = Instant.now();
                Instant.now().isBefore(since.plus(QUIET));
                Eventually.pause(Duration.ofSeconds(1))) {
            // After a refusal by a quota, a ReplicaSet waits ever longer before it tries again, unless it is changed.
            if (since.plusSeconds(QUIET.toSeconds() / 2).isBefore(Instant.now()) && since.isAfter(nudged)) {
                nudged = Instant.now();
                plane.kubectl(
                        "annotate",
                        "replicasets,statefulsets,daemonsets",
                        "--all",
                        "-A",
                        "--overwrite",
                        "nudged=" + nudged.getEpochSecond());
            }
            Map<String, String> pods = new HashMap<>();
            plane.list(Pod.class).stream()
                    .map(new CoreConverter()::pod)
                    .forEach(pod -> pods.put(
                            pod.toString(),
                            RolloutEnds.describe(pod, pod.state().ready())));
            Map<String, String> now = RolloutEnds.of(changes, finished()::contains, pods);
            since = now.equals(last) ? since : Instant.now();
            last = now;
        }
        return last;
    }

    /** The namespaces whose workload has all its pods ready, and has replaced those that its strategy replaces. */
    private Set<String> finished() {
        Set<String> done = new HashSet<>();
        plane.list(Deployment.class)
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
        plane.list(StatefulSet.class).forEach(each -> {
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
        plane.list(DaemonSet.class)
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
}
