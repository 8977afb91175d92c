package dev.stowage.estimator.timeline;

import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.input.InputInternals;
import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The DaemonSet controller: one pod of each DaemonSet on each node that it selects and tolerates. */
final class Daemons {
    private final World world;
    private final SortedMap<ObjectId, Workload> daemonSets = new TreeMap<>();
    private final Set<ObjectId> deleted = new HashSet<>();

    Daemons(World world, List<Workload> workloads) {
        this.world = world;
        workloads.stream()
                .filter(workload -> workload.kind().equals("DaemonSet"))
                .forEach(each -> daemonSets.put(ObjectId.of(each), each));
    }

    static boolean belongsTo(PodInfo pod, ObjectId daemonSet) {
        return pod.isDaemon() && idOf(pod).equals(daemonSet);
    }

    private static ObjectId idOf(PodInfo daemon) {
        return ObjectId.of("DaemonSet", daemon.namespace(), daemon.workload().name());
    }

    void apply(Workload manifest) {
        ObjectId id = ObjectId.of(manifest);
        Optional<Workload> before = Optional.ofNullable(daemonSets.put(id, manifest));
        deleted.remove(id);
        world.controllers().forgetLosses(id);
        List<PodInfo> present = world.pods().of(id);
        if (!InputInternals.keepsPods(manifest, before, present)) {
            present.forEach(this::retire);
        }
        List<PodInfo> waiting = waiting();
        List.copyOf(world.snapshot().listNodeInfos()).forEach(node -> cover(node.name(), manifest, waiting));
    }

    boolean delete(ObjectId id) {
        List<PodInfo> present = world.pods().of(id);
        world.controllers().forgetLosses(id);
        present.forEach(this::retire);
        deleted.add(id);
        return daemonSets.remove(id) != null || !present.isEmpty();
    }

    void deleteIn(String namespace) {
        daemonSets.keySet().stream()
                .filter(id -> id.key().namespace().equals(namespace))
                .toList()
                .forEach(this::delete);
    }

    /** Brings a new or changed node's pods in line with the DaemonSets. */
    void cover(String node) {
        if (!daemonSets.isEmpty()) {
            List<PodInfo> waiting = waiting();
            daemonSets.values().forEach(daemonSet -> cover(node, daemonSet, waiting));
        }
    }

    /** Also gives a bought node its static pods, and those of DaemonSets that only the group's members show. */
    void cover(String node, NodeTemplate template) {
        template.daemons().stream()
                .filter(pod -> !pod.isDaemon() || (!daemonSets.containsKey(idOf(pod)) && !deleted.contains(idOf(pod))))
                .forEach(pod -> seat(pod.replacement(pod.name() + "-" + node), node));
        cover(node);
    }

    private void cover(String name, Workload daemonSet, List<PodInfo> waiting) {
        NodeInfo node = world.snapshot().nodeInfo(name);
        PodInfo wanted = daemonSet.newPod(daemonSet.key().name() + "-" + name);
        List<PodInfo> present = Stream.concat(
                        node.pods().toJavaStream(), waiting.stream().filter(pod -> isPinned(pod, name)))
                .filter(pod -> belongsTo(pod, ObjectId.of(daemonSet)))
                .toList();
        NodeRules rules = wanted.shape().nodeRules();
        if (!rules.selects(node.spec())) {
            present.forEach(this::retire);
        } else if (present.isEmpty() && rules.tolerates(node.spec())) {
            seat(wanted, name);
        }
    }

    /** The pods that waited for a node go with it. */
    void uncover(String node) {
        waiting().stream().filter(pod -> isPinned(pod, node)).forEach(this::retire);
    }

    /** The replacement goes through the queue, so that it cannot take back the room of the pod that preempted it. */
    void replace(ObjectId id, Departure departure) {
        PodInfo lost = departure.pod();
        if (departure.cause() != Departure.Cause.EVICTED && !daemonSets.containsKey(id)) {
            return;
        }
        departure
                .node()
                .map(name -> world.snapshot().getNodeInfo(name))
                .orElseGet(() -> world.snapshot().listNodeInfos().stream()
                        .filter(node -> isPinned(lost, node.name()))
                        .findFirst())
                .filter(node -> lost.shape().nodeRules().tolerates(node.spec())
                        && node.pods().forAll(pod -> !belongsTo(pod, id)))
                .map(node -> pinned(lost.replacement(id.name() + "-" + node.name()), node.name()))
                .filter(pod -> !world.pods().exists(pod.key()))
                .ifPresent(pod -> world.pods().create(pod, "in place of " + lost));
    }

    /** A real node has its DaemonSet pods before it is ready for others. So one that fits skips the queue, where it could lose its room. */
    private void seat(PodInfo made, String node) {
        PodInfo pod = pinned(world.pods().admitted(made), node);
        if (world.pods().exists(pod.key())) {
            return;
        }
        ClusterSnapshot snapshot = world.snapshot();
        Optional<List<ClaimInfo>> claims = snapshot.tryOut(
                () -> world.runner().schedulePod(snapshot, pod, node).fits()
                        ? Optional.of(claimsOf(pod, snapshot.objects().dra()))
                        : Optional.empty());
        claims.ifPresent(allocated -> allocated.forEach(world.live().devices()::putClaim));
        world.pods()
                .create(claims.isPresent() || pod.isMirror() ? Pods.runningOn(pod, node) : pod, "for the node " + node);
    }

    private static List<ClaimInfo> claimsOf(PodInfo pod, DraSnapshot devices) {
        return Stream.concat(
                        pod.claims().stream()
                                .flatMap(claim -> Stream.ofNullable(
                                        devices.claim(new ObjectKey(pod.namespace(), Fields.text(claim.claimName()))))),
                        Stream.ofNullable(devices.extendedResourceClaim(pod.key())))
                .toList();
    }

    private List<PodInfo> waiting() {
        return world.unboundPods().stream().filter(PodInfo::isDaemon).toList();
    }

    private void retire(PodInfo pod) {
        world.pods().remove(pod.key(), Departure.Cause.RETIRED);
    }

    private static PodInfo pinned(PodInfo pod, String node) {
        return pod.withShape(pod.shape().withNodeRules(pod.shape().nodeRules().requiring(NodeSelector.ofName(node))));
    }

    private static boolean isPinned(PodInfo pod, String node) {
        return NodeSelector.ofName(node).equals(pod.shape().nodeRules().required());
    }
}
