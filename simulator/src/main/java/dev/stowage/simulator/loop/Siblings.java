package dev.stowage.simulator.loop;

import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.ServiceInfo;
import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives the selector by which PodTopologySpread's default constraints spread a pod: that of the Services that select it
 * and of its ReplicaSet, StatefulSet or ReplicationController. Safe for several threads.
 */
public final class Siblings implements Function<PodInfo, Selector> {
    private static final Set<String> SPREAD_KINDS =
            Set.of("ReplicaSet", "Deployment", "StatefulSet", "ReplicationController");
    private static final String HASH_LABEL = "pod-template-hash";
    private static final Set<String> PER_POD_LABELS =
            Set.of("statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "controller-revision-hash");

    private record Controller(String namespace, Owner owner) {}

    private record Replica(String namespace, @Nullable Owner owner, Labels labels) {}

    private final Map<String, List<ServiceInfo>> services;
    private final Map<Controller, Selector> controllers = new HashMap<>();
    private final Map<Replica, Selector> known = new ConcurrentHashMap<>();

    private Siblings(List<ServiceInfo> services, List<Workload> workloads) {
        this.services = services.stream()
                .collect(Collectors.groupingBy(service -> service.key().namespace()));
        workloads.forEach(workload -> controllers.put(
                new Controller(
                        workload.key().namespace(),
                        new Owner(workload.kind(), workload.key().name())),
                workload.selector()));
    }

    /** Uses the cluster's Services and workloads. A controller that it lacks is taken to select what its pods share. */
    public static Siblings of(Cluster cluster) {
        return new Siblings(cluster.services(), cluster.workloads());
    }

    /** Knows no Services, and takes every controller to select the labels that its pods share. */
    public static Siblings byLabels() {
        return new Siblings(List.of(), List.of());
    }

    @Override
    public Selector apply(PodInfo pod) {
        return known.computeIfAbsent(new Replica(pod.namespace(), pod.owner(), pod.labels()), unused -> {
            Selector selector = ofController(pod);
            for (ServiceInfo service : services.getOrDefault(pod.namespace(), List.of())) {
                selector = service.selector().matches(pod.labels()) ? selector.and(service.selector()) : selector;
            }
            return selector;
        });
    }

    private Selector ofController(PodInfo pod) {
        Owner owner = pod.owner();
        if (owner == null || !owner.isBuiltIn() || !SPREAD_KINDS.contains(owner.kind())) {
            return Selector.EVERYTHING;
        }
        Selector selector = controllers.getOrDefault(
                new Controller(pod.namespace(), owner),
                controllers.get(new Controller(pod.namespace(), pod.workload())));
        if (selector == null || !selector.matches(pod.labels())) {
            return Selector.of(pod.labels().retain(key -> !PER_POD_LABELS.contains(key)));
        }
        // A ReplicaSet selects what its Deployment does, and its own revision.
        return pod.workload().kind().equals("Deployment")
                ? selector.and(Selector.of(pod.labels().retain(HASH_LABEL::equals)))
                : selector;
    }
}
