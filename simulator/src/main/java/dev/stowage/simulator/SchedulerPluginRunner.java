package dev.stowage.simulator;

import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.ClaimUsers;
import dev.stowage.simulator.internal.plugins.noderesources.NodeResourcesFit;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Runs kube-scheduler's PreFilter, Filter and Reserve phases against a snapshot. It holds no state, so one runner serves
 * any number of snapshots and threads.
 */
public final class SchedulerPluginRunner {
    private static final Verdict NO_NODES = Verdict.rejected("no nodes available to schedule pods");

    /** The filters for each {@code schedulerName}. */
    private final Map<String, List<FilterPlugin>> profiles;

    private SchedulerPluginRunner(Map<String, List<FilterPlugin>> profiles) {
        this.profiles = profiles;
    }

    /** The default profile of Kubernetes 1.36. */
    public static SchedulerPluginRunner withDefaultPlugins() {
        return new SchedulerPluginRunner(DefaultPlugins.profiles());
    }

    /** A runner with these filters, in order, for each {@code schedulerName}. */
    public static SchedulerPluginRunner withProfiles(Map<String, List<FilterPlugin>> profiles) {
        Map<String, List<FilterPlugin>> copy = new HashMap<>(profiles);
        copy.replaceAll((name, plugins) -> List.copyOf(plugins));
        return new SchedulerPluginRunner(copy);
    }

    /** This runner, with one more filter after the others in every profile. */
    public SchedulerPluginRunner with(FilterPlugin plugin) {
        Map<String, List<FilterPlugin>> extended = new HashMap<>(profiles);
        extended.replaceAll((name, plugins) -> {
            if (plugins.stream().anyMatch(other -> other.name().equals(plugin.name()))) {
                throw new IllegalArgumentException("the runner already has a plugin named " + plugin.name());
            }
            return Stream.concat(plugins.stream(), Stream.of(plugin)).toList();
        });
        return new SchedulerPluginRunner(extended);
    }

    /** The filters that judge this pod, in order; none if no profile has its scheduler's name. */
    public List<FilterPlugin> filtersFor(PodInfo pod) {
        return profiles.getOrDefault(pod.shape().schedulerName(), List.of());
    }

    /** The filters of all profiles, each once. */
    public List<FilterPlugin> filters() {
        return new TreeMap<>(profiles)
                .values().stream().flatMap(List::stream).distinct().toList();
    }

    /** Whether the pod needs room for its request of this resource: NodeResourcesFit judges it, and does not ignore the resource. */
    public boolean enforces(PodInfo pod, String resourceName) {
        List<FilterPlugin> filters = filtersFor(pod);
        for (int i = 0; i < filters.size(); i++) {
            if (filters.get(i) instanceof NodeResourcesFit fit) {
                return !fit.ignores(resourceName);
            }
        }
        return false;
    }

    /** Runs PreFilter. Use the cycle to try many nodes for one pod. */
    public SchedulingCycle startCycle(ClusterSnapshot snapshot, PodInfo pod) {
        List<FilterPlugin> filters = filtersFor(pod);
        return new SchedulingCycle(filters, snapshot, pod, admit(pod, filters));
    }

    private Verdict admit(PodInfo pod, List<FilterPlugin> filters) {
        if (!pod.state().gates().isEmpty()) {
            return Verdict.rejected("waiting for scheduling gates: ["
                            + String.join(" ", pod.state().gates()) + "]")
                    .lasting()
                    .unresolvable()
                    .by("SchedulingGates");
        }
        if (filters.isEmpty() && !profiles.containsKey(pod.shape().schedulerName())) {
            return Verdict.notEvaluated("is for the scheduler " + pod.shape().schedulerName()
                    + ", whose rules are not known; give its profile in a scheduler configuration");
        }
        if (!pod.shape().unsupported().isEmpty()) {
            return Verdict.notEvaluated(
                    "uses " + String.join(" and ", pod.shape().unsupported()) + ", which Stowage does not model");
        }
        return Verdict.FITS;
    }

    /** Whether the pod fits the node. The snapshot is left as it was. */
    public Verdict runFiltersOnNode(ClusterSnapshot snapshot, PodInfo pod, String nodeName) {
        return startCycle(snapshot, pod).filter(snapshot.nodeInfo(nodeName));
    }

    /** Finds the first of the candidate nodes, in the snapshot's order, that the pod fits. The snapshot is left as it was. */
    public NodeSearch runFiltersUntilPassingNode(
            ClusterSnapshot snapshot, PodInfo pod, Predicate<NodeInfo> candidates) {
        SchedulingCycle cycle = startCycle(snapshot, pod);
        Verdict worst = cycle.preFilterVerdict();
        for (NodeInfo node : worst.fits() ? snapshot.listNodeInfos() : List.<NodeInfo>of()) {
            if (candidates.test(node)) {
                Verdict verdict = cycle.filter(node);
                if (verdict.fits()) {
                    return new NodeSearch(Optional.of(node.name()), verdict);
                }
                worst = verdict.outcome().compareTo(worst.outcome()) > 0 ? verdict : worst;
            }
        }
        return new NodeSearch(Optional.empty(), worst.fits() ? NO_NODES : worst);
    }

    /** If the pod fits the node, writes its volume bindings and device allocations into the snapshot, but not the pod itself. */
    public Verdict runReserveOnNode(ClusterSnapshot snapshot, PodInfo pod, String nodeName) {
        SchedulingCycle cycle = startCycle(snapshot, pod);
        NodeInfo node = snapshot.nodeInfo(nodeName);
        Verdict verdict = cycle.filter(node);
        return verdict.fits() ? cycle.reserve(node) : verdict;
    }

    /** If the pod fits the node, puts it there with its volumes and devices. Otherwise changes nothing. */
    public Verdict schedulePod(ClusterSnapshot snapshot, PodInfo pod, String nodeName) {
        SchedulingCycle cycle = startCycle(snapshot, pod);
        NodeInfo node = snapshot.nodeInfo(nodeName);
        Verdict verdict = cycle.filter(node);
        return verdict.fits() ? cycle.place(node) : verdict;
    }

    /** Undoes {@link #schedulePod}: takes the pod off its node, and frees the devices and volume bindings that only it uses. */
    public PodInfo unschedulePod(ClusterSnapshot snapshot, ObjectKey key, String nodeName) {
        PodInfo pod = snapshot.removePod(key, nodeName);
        for (PodVolume volume : pod.volumes()) {
            ObjectKey claim = Storage.claimKey(pod, volume);
            if (claim != null && ClaimUsers.in(snapshot).of(claim).isEmpty()) {
                snapshot.update(objects -> objects.withStorage(objects.storage().withoutChoice(claim)));
            }
        }
        snapshot.update(objects -> objects.withNomination(pod));
        return pod;
    }
}
