package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.internal.FreeRoom;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.PodShape;
import dev.stowage.snapshot.model.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The existing nodes that a {@link Packer} may use, in two ranks: those to try first, and those of last resort. */
final class OpenNodes {
    /** Pods that are likely to fit the same nodes. */
    private record Likeness(
            Resources requests,
            NodeRules nodeRules,
            PodRules podRules,
            @Nullable String zone) {}

    private static final class Rank {
        final Bins bins = new Bins(FreeRoom.WIDTH);

        /** Filled on demand. A rollback can leave an entry for a bin that is gone. */
        private final Map<String, Integer> numbers = new HashMap<>();

        private boolean indexed;

        OptionalInt find(String name) {
            for (int bin = 0; !indexed && bin < bins.size(); bin++) {
                numbers.put(bins.name(bin), bin);
            }
            indexed = true;
            Integer bin = numbers.get(name);
            return bin != null && bin < bins.size() && bins.name(bin).equals(name)
                    ? OptionalInt.of(bin)
                    : OptionalInt.empty();
        }

        void open(NodeInfo node) {
            find(node.name())
                    .ifPresentOrElse(
                            bin -> bins.setRoom(bin, FreeRoom.on(node)),
                            () -> numbers.put(node.name(), bins.add(node.name(), FreeRoom.on(node))));
        }

        void close(String name) {
            find(name).ifPresent(bins::close);
        }
    }

    private final ClusterSnapshot snapshot;
    private final Rank first = new Rank();
    private final Rank last = new Rank();
    private final Map<Likeness, Integer> starts = new HashMap<>();

    OpenNodes(ClusterSnapshot snapshot, List<NodeInfo> nodes) {
        this.snapshot = snapshot;
        nodes.forEach(node -> first.bins.add(node.name(), FreeRoom.on(node)));
    }

    Bins firstRank() {
        return first.bins;
    }

    Bins lastResort() {
        return last.bins;
    }

    void open(String name) {
        last.close(name);
        first.open(snapshot.nodeInfo(name));
    }

    void openAsLastResort(String name) {
        first.close(name);
        last.open(snapshot.nodeInfo(name));
    }

    void close(String name) {
        first.close(name);
        last.close(name);
    }

    /** Notes that a pod was put on this node by other means. */
    void take(String name, long[] demand) {
        for (Rank rank : List.of(first, last)) {
            rank.find(name).ifPresent(bin -> rank.bins.take(bin, demand));
        }
    }

    /** Starts where the last like pod went and goes round, so that it is quick and yet passes no node over. */
    Optional<String> place(SchedulingCycle cycle, long[] demand, @Nullable String zone) {
        PodShape shape = cycle.pod().shape();
        Likeness likeness = new Likeness(shape.requests(), shape.nodeRules(), shape.podRules(), zone);
        int start = Math.min(starts.getOrDefault(likeness, 0), first.bins.size());
        int bin = placeBetween(start, first.bins.size(), first.bins, cycle, demand);
        bin = bin >= 0 ? bin : placeBetween(0, start, first.bins, cycle, demand);
        if (bin >= 0) {
            starts.put(likeness, bin);
            return Optional.of(first.bins.name(bin));
        }
        bin = placeBetween(0, last.bins.size(), last.bins, cycle, demand);
        return bin >= 0 ? Optional.of(last.bins.name(bin)) : Optional.empty();
    }

    private int placeBetween(int from, int to, Bins bins, SchedulingCycle cycle, long[] demand) {
        for (int bin = from; bin < to; bin++) {
            if (bins.mayHold(bin, demand)) {
                NodeInfo node = snapshot.nodeInfo(bins.name(bin));
                if (cycle.filter(node).fits() && cycle.place(node).fits()) {
                    bins.take(bin, demand);
                    return bin;
                }
            }
        }
        return -1;
    }
}
