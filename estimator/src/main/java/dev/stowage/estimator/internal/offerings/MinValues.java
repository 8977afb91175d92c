package dev.stowage.estimator.internal.offerings;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Keeps a pod off a new node of a NodePool if too few instance types could hold it with the node's other pods. It is
 * Karpenter's rule for what to launch, so it says nothing of the nodes that were there before the packing.
 */
public final class MinValues implements BuiltInFilter {
    private record Choice(Offering offering, Resources daemons) {}

    /** The largest choices come first, since they settle most questions. */
    private record Pool(NodeGroup group, List<Choice> choices) {}

    private final List<Pool> pools;
    private final Set<String> existing;

    private MinValues(List<Pool> pools, List<NodeInfo> existing) {
        this.pools = pools;
        this.existing = existing.stream().map(NodeInfo::name).collect(Collectors.toSet());
    }

    /** The runner, with this filter if any of the groups needs it. */
    public static SchedulerPluginRunner addTo(
            SchedulerPluginRunner runner, List<NodeGroup> groups, List<NodeInfo> existing) {
        List<Pool> pools = groups.stream()
                .filter(group -> !group.minValues().isEmpty())
                .map(group -> new Pool(
                        group,
                        group.offerings()
                                .toJavaStream()
                                .sorted(Comparator.comparingLong(
                                        offering -> -offering.allocatable().memory()))
                                .map(offering -> new Choice(offering, offering.daemonRequests()))
                                .toList()))
                .toList();
        return pools.isEmpty() ? runner : runner.with(new MinValues(pools, existing));
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        return pod.isDaemon() || pod.isMirror()
                ? ClassWideFilter.SKIP_CLASS
                : (ClassWideFilter) node -> judge(pod, node);
    }

    private Verdict judge(PodInfo pod, NodeInfo node) {
        for (Pool pool : existing.contains(node.name()) ? List.<Pool>of() : pools) {
            if (pool.group().contains(node.spec())) {
                return judge(pod, node, pool);
            }
        }
        return Verdict.FITS;
    }

    private static Verdict judge(PodInfo pod, NodeInfo node, Pool pool) {
        Resources load = Resources.NONE;
        Set<NodeRules> rules = Collections.newSetFromMap(new IdentityHashMap<>());
        for (PodInfo each : node.pods().prepend(pod)) {
            if (!each.isDaemon() && !each.isMirror()) {
                load = load.plus(each.held());
                rules.add(each.shape().nodeRules());
            }
        }
        for (Map.Entry<String, Integer> least : pool.group().minValues().entrySet()) {
            Set<String> values = new HashSet<>();
            for (int i = 0; i < pool.choices().size() && values.size() < least.getValue(); i++) {
                Choice choice = pool.choices().get(i);
                String value = choice.offering().label(least.getKey());
                if (value != null
                        && !values.contains(value)
                        && holds(choice, load)
                        && rules.stream().allMatch(choice.offering()::admits)) {
                    values.add(value);
                }
            }
            if (values.size() < least.getValue()) {
                return Verdict.rejected("too few instance types would do")
                        .withDetails("NodePool " + pool.group() + " has a minValues of " + least.getValue() + " for "
                                + least.getKey() + ", and the types that would do have " + values.size())
                        .lasting();
            }
        }
        return Verdict.FITS;
    }

    private static boolean holds(Choice choice, Resources load) {
        for (int i = 0; i < load.size(); i++) {
            long free = choice.offering().allocatable().amountAt(load, i)
                    - choice.daemons().amountAt(load, i);
            if (load.amountAt(i) > Math.max(0, free)) {
                return false;
            }
        }
        return true;
    }
}
