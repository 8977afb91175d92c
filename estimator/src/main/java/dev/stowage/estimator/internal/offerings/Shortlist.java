package dev.stowage.estimator.internal.offerings;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The offerings that are worth a look for some pods, in sets that the filters can tell apart only by their size.
 *
 * <p>Pods come in few classes, so their selectors, tolerations and topology keys split thousands of offerings into few
 * sets. Within a set, an offering is dropped if another costs no more, has as much of every resource that a pod asks
 * for, and takes no more of any limit: that one could replace it in any packing.
 */
public final class Shortlist {
    /** Which offerings may share a set. */
    public enum Scope {
        /** None, so nothing is dropped. */
        OFFERING,
        /** Those of one group, so each group can still be packed alone. */
        GROUP,
        ALL
    }

    /** An offering, and what a new node has free of each of the {@link #resources}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
    public record Entry(Offering offering, long[] free, List<Charge> charges) {}

    private record Priced(Entry entry, double price) {}

    private static final Comparator<Priced> CHEAPEST_AND_LARGEST_FIRST = Comparator.comparingDouble(Priced::price)
            .thenComparing((a, b) -> Arrays.compare(b.entry().free(), a.entry().free()));

    private final List<String> resources;
    private final List<NodeRules> nodeRules;
    private final List<String> topologyKeys;
    private final boolean attachesVolumes;
    private final Scope scope;
    private final IdentityHashMap<Object, Integer> identities = new IdentityHashMap<>();
    private final IdentityHashMap<List<PodInfo>, Resources> daemonRequests = new IdentityHashMap<>();
    private final List<List<Entry>> sets;

    /** {@code samples} has a pod of each class. */
    public Shortlist(
            List<NodeGroup> groups, List<PodInfo> samples, Scope widest, Limits limits, SchedulerPluginRunner runner) {
        Set<String> requested = new TreeSet<>();
        Set<String> keys = new TreeSet<>(Set.of(Labels.ZONE));
        for (PodInfo pod : samples) {
            requested.addAll(pod.shape().requests().toMap().keySet());
            keys.addAll(Topologies.beyondHost(pod));
        }
        resources = List.copyOf(requested);
        topologyKeys = List.copyOf(keys);
        nodeRules =
                samples.stream().map(pod -> pod.shape().nodeRules()).distinct().toList();
        attachesVolumes = samples.stream().anyMatch(pod -> !pod.volumes().isEmpty());
        scope = samples.stream().anyMatch(pod -> mayReadAnything(pod, runner)) ? Scope.OFFERING : widest;

        Map<Object, List<Priced>> bySet = new LinkedHashMap<>();
        for (NodeGroup group : groups) {
            for (Offering offering : group.offerings()) {
                bySet.computeIfAbsent(scope == Scope.OFFERING ? offering : setOf(offering), unused -> new ArrayList<>())
                        .add(new Priced(
                                new Entry(offering, freeOn(offering), limits.chargesOf(offering)),
                                offering.pricePerHour()
                                        .map(BigDecimal::doubleValue)
                                        .orElseGet(() -> Costs.sizeOf(offering))));
            }
        }
        sets = bySet.values().stream().map(Shortlist::unbeaten).toList();
    }

    /** The resources that some pod asks for, sorted. */
    public List<String> resources() {
        return resources;
    }

    /** Each has the cheapest first, and none is empty. */
    public List<List<Entry>> sets() {
        return sets;
    }

    private static boolean mayReadAnything(PodInfo pod, SchedulerPluginRunner runner) {
        return !pod.shape().nodeFeatures().isEmpty()
                || !runner.filtersFor(pod).stream().allMatch(BuiltInFilter.class::isInstance);
    }

    private Object setOf(Offering offering) {
        BitSet admitted = new BitSet();
        for (int i = 0; i < nodeRules.size(); i++) {
            admitted.set(i, offering.admits(nodeRules.get(i)));
        }
        List<@Nullable Object> key = new ArrayList<>(8 + topologyKeys.size());
        key.add(admitted);
        key.add(scope == Scope.GROUP || offering.group().isNodePool() ? offering.group() : null);
        key.add(offering.pricePerHour().isPresent());
        key.add(identityOf(offering.daemons()));
        key.add(identityOf(offering.slices()));
        key.add(attachesVolumes ? offering.csiDrivers() : null);
        topologyKeys.forEach(label -> key.add(offering.label(label)));
        return key;
    }

    /** Offerings share these lists, and comparing their contents would cost more than it finds. */
    private int identityOf(List<?> shared) {
        return shared.isEmpty() ? -1 : identities.computeIfAbsent(shared, unused -> identities.size());
    }

    private long[] freeOn(Offering offering) {
        Resources taken = daemonRequests.computeIfAbsent(offering.daemons(), unused -> offering.daemonRequests());
        long[] free = new long[resources.size()];
        for (int i = 0; i < free.length; i++) {
            free[i] = Math.max(0, offering.allocatable().get(resources.get(i)) - taken.get(resources.get(i)));
        }
        return free;
    }

    private static List<Entry> unbeaten(List<Priced> set) {
        set.sort(CHEAPEST_AND_LARGEST_FIRST);
        List<Priced> kept = new ArrayList<>();
        for (Priced next : set) {
            int rival = kept.size() - 1;
            while (rival >= 0 && !beats(kept.get(rival), next)) {
                rival--;
            }
            if (rival < 0) {
                kept.add(next);
            }
        }
        return kept.stream().map(Priced::entry).toList();
    }

    /** Groups of one price do not beat each other, since a plan keeps similar ones in balance. */
    private static boolean beats(Priced cheaper, Priced other) {
        Entry a = cheaper.entry();
        Entry b = other.entry();
        for (int i = 0; i < a.free().length; i++) {
            if (a.free()[i] < b.free()[i]) {
                return false;
            }
        }
        return (cheaper.price() < other.price()
                        || a.offering().group().equals(b.offering().group()))
                && Charge.areWithin(a.charges(), b.charges());
    }
}
