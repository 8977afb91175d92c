package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.PoolId;
import dev.stowage.snapshot.devices.SliceContent;
import dev.stowage.snapshot.devices.SliceInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The current generation of a pool that a node can reach.
 *
 * @param slices all of that generation, also those for other nodes, whose devices draw on the same counters
 */
record ResourcePool(PoolId id, List<SliceInfo> slices, PoolShape shape) {
    /** Devices that are ready at once are tried before those whose binding has to wait. */
    private static final Comparator<ResourcePool> SEARCH_ORDER = Comparator.comparing(
                    (ResourcePool pool) -> pool.shape.hasBindingConditions())
            .thenComparing(ResourcePool::id);

    static List<ResourcePool> reachableFrom(NodeDevices node, Memo<List<SliceContent>, PoolShape> shapes) {
        Map<PoolId, Long> generations = new LinkedHashMap<>();
        for (SliceInfo slice : node.view().slicesOn(node.nodeName())) {
            generations.merge(slice.pool(), slice.generation(), Math::max);
        }
        for (SliceInfo slice : node.view().networkSlices()) {
            if (serves(slice, node)) {
                generations.merge(slice.pool(), slice.generation(), Math::max);
            }
        }
        List<ResourcePool> pools = new ArrayList<>(generations.size());
        generations.forEach((id, generation) -> {
            List<SliceInfo> slices = current(node, id, generation);
            if (!slices.isEmpty()) {
                List<SliceContent> contents = new ArrayList<>(slices.size());
                slices.forEach(slice -> contents.add(slice.content()));
                pools.add(new ResourcePool(id, slices, shapes.get(contents)));
            }
        });
        pools.sort(SEARCH_ORDER);
        return pools;
    }

    /** The slices of a generation; none if a newer one is replacing it and the node's own part is not whole. */
    private static List<SliceInfo> current(NodeDevices node, PoolId id, long generation) {
        List<SliceInfo> all = node.view().slicesOf(id);
        if (all.size() == 1) {
            return all;
        }
        List<SliceInfo> slices =
                all.stream().filter(slice -> slice.generation() == generation).toList();
        boolean replaced = all.stream().anyMatch(slice -> slice.generation() > generation);
        return replaced
                        && slices.stream().filter(slice -> serves(slice, node)).count()
                                != slices.get(0).sliceCount()
                ? List.of()
                : slices;
    }

    private static boolean serves(SliceInfo slice, NodeDevices node) {
        return slice.reach() != null
                ? node.isIn(slice.reach())
                : slice.content().devices().stream().anyMatch(device -> node.isIn(device.reach()));
    }

    boolean isComplete() {
        return slices.size() == slices.get(0).sliceCount();
    }

    boolean isInvalid() {
        return isComplete() && shape.problem() != null;
    }

    boolean isUsable() {
        return isComplete() && shape.problem() == null;
    }
}
