package dev.stowage.estimator.groups;

import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.storage.Storage;
import io.vavr.Lazy;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a cluster's pods require of a node's labels. A DaemonSet's pod asks for no node, and so for no label. */
final class AskedLabels {
    private final Lazy<List<NodeRules>> pendingRules;
    private final Lazy<List<Requirement>> byPending;
    private final Lazy<List<Requirement>> byRunning;
    private final Lazy<List<Requirement>> byVolumes;

    AskedLabels(Cluster cluster) {
        pendingRules = Lazy.of(() -> rulesOf(cluster.pendingPods().stream()));
        byPending = pendingRules.map(AskedLabels::requirementsOf);
        byRunning = Lazy.of(() -> requirementsOf(rulesOf(
                cluster.state().nodes().stream().flatMap(node -> node.pods().toJavaStream()))));
        byVolumes = Lazy.of(() -> requirementsOfVolumes(
                cluster.pendingPods(), cluster.state().objects().storage()));
    }

    List<NodeRules> pendingRules() {
        return pendingRules.get();
    }

    /** Those in the pending pods' node selectors and required affinities. */
    List<Requirement> pendingRequirements() {
        return byPending.get();
    }

    /** The values that pods list for a label, pending pods' first. */
    List<String> valuesOf(String key) {
        return listed(Stream.concat(byPending.get().stream(), byRunning.get().stream())
                .filter(rule -> rule.key().equals(key)));
    }

    /** The zones that the pending pods and their bound volumes list, under any of the labels for a zone. */
    List<String> zones() {
        return listed(Stream.concat(byPending.get().stream(), byVolumes.get().stream())
                .filter(rule -> rule.key().endsWith("/zone")));
    }

    private static List<String> listed(Stream<Requirement> rules) {
        return rules.filter(rule -> rule.operator() == Requirement.Operator.IN)
                .flatMap(rule -> rule.values().stream())
                .distinct()
                .toList();
    }

    private static List<NodeRules> rulesOf(Stream<PodInfo> pods) {
        Set<NodeRules> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return pods.filter(pod -> !pod.isDaemon())
                .map(pod -> pod.shape().nodeRules())
                .filter(seen::add)
                .distinct()
                .toList();
    }

    static List<Requirement> requirementsOf(List<NodeRules> all) {
        return all.stream()
                .flatMap(rules ->
                        Stream.concat(rules.nodeSelector().requirements().stream(), requirementsOf(rules.required())))
                .distinct()
                .toList();
    }

    private static List<Requirement> requirementsOfVolumes(List<PodInfo> pods, Storage storage) {
        return pods.stream()
                .filter(pod -> !pod.volumes().isEmpty())
                .flatMap(pod -> pod.volumes().stream().flatMap(volume -> storage.claimOf(pod, volume).stream()))
                .flatMap(claim -> storage.volume(claim.volumeName()).stream())
                .flatMap(volume -> requirementsOf(volume.nodeAffinity()))
                .toList();
    }

    private static Stream<Requirement> requirementsOf(@Nullable NodeSelector affinity) {
        return affinity == null
                ? Stream.empty()
                : affinity.terms().stream().flatMap(term -> term.labels().requirements().stream());
    }
}
