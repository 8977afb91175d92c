package dev.stowage.estimator.groups;

import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cluster's DaemonSets, as the pods that they would give a new node. Safe for several threads. */
final class DaemonSets {
    private final List<PodInfo> pods;
    private final Set<ObjectKey> names;
    private final UnaryOperator<PodInfo> change;
    /** Lists by the identity of the residents and the DaemonSets that match, since comparing pods is slow. */
    private final IdentityHashMap<List<PodInfo>, Map<BitSet, List<PodInfo>>> shared = new IdentityHashMap<>();

    DaemonSets(Cluster cluster) {
        this(
                cluster.workloads().stream()
                        .filter(workload -> workload.kind().equals("DaemonSet"))
                        .map(workload -> workload.newPod(workload.key().name()))
                        .toList(),
                UnaryOperator.identity());
    }

    private DaemonSets(List<PodInfo> pods, UnaryOperator<PodInfo> change) {
        this.pods = pods;
        this.change = change;
        names = pods.stream().map(PodInfo::key).collect(Collectors.toSet());
    }

    /** These DaemonSets, with a change to every pod that a new node gets. */
    DaemonSets changedBy(UnaryOperator<PodInfo> further) {
        return new DaemonSets(pods, pod -> further.apply(change.apply(pod)));
    }

    /** A DaemonSet that is not in the input is known only by its pod on a member, and a static pod always is. */
    List<PodInfo> podsOn(Blueprint machine, Predicate<NodeRules> admits) {
        BitSet matching = new BitSet();
        for (int i = 0; i < pods.size(); i++) {
            matching.set(i, admits.test(pods.get(i).shape().nodeRules()));
        }
        return podsOf(machine.residents(), matching);
    }

    private synchronized List<PodInfo> podsOf(List<PodInfo> residents, BitSet matching) {
        return shared.computeIfAbsent(residents, unused -> new HashMap<>())
                .computeIfAbsent(
                        matching,
                        unused -> Stream.concat(
                                        residents.stream().filter(pod -> !pod.isDaemon() || !names.contains(pod.key())),
                                        matching.stream().mapToObj(pods::get))
                                .map(change)
                                .toList());
    }
}
