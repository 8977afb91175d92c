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
record Pool(PoolId id, List<SliceInfo> slices, PoolShape shape) {
    /** Devices that are ready at once are tried before those whose binding has to wait. */
    private static final Comparator<Pool> SEARCH_ORDER = Comparator.comparing(
                    (Pool pool) -> pool.shape.hasBindingConditions())
            .thenComparing(Pool::id);

    static List<Pool> reachableFrom(Site site, Memo<List<SliceContent>, PoolShape> shapes) {
        Map<PoolId, Long> generations = new LinkedHashMap<>();
        for (SliceInfo slice : site.view().slicesOn(site.nodeName())) {
            generations.merge(slice.pool(), slice.generation(), Math::max);
        }
        for (SliceInfo slice : site.view().networkSlices()) {
            if (serves(slice, site)) {
                generations.merge(slice.pool(), slice.generation(), Math::max);
            }
        }
        List<Pool> pools = new ArrayList<>(generations.size());
        generations.forEach((id, generation) -> {
            List<SliceInfo> slices = current(site, id, generation);
            if (!slices.isEmpty()) {
                List<SliceContent> contents = new ArrayList<>(slices.size());
                slices.forEach(slice -> contents.add(slice.content()));
                pools.add(new Pool(id, slices, shapes.get(contents)));
            }
        });
        pools.sort(SEARCH_ORDER);
        return pools;
    }

    /** The slices of a generation; none if a newer one is replacing it and the node's own part is not whole. */
    private static List<SliceInfo> current(Site site, PoolId id, long generation) {
        List<SliceInfo> all = site.view().slicesOf(id);
        if (all.size() == 1) {
            return all;
        }
        List<SliceInfo> slices =
                all.stream().filter(slice -> slice.generation() == generation).toList();
        boolean replaced = all.stream().anyMatch(slice -> slice.generation() > generation);
        return replaced
                        && slices.stream().filter(slice -> serves(slice, site)).count()
                                != slices.get(0).sliceCount()
                ? List.of()
                : slices;
    }

    private static boolean serves(SliceInfo slice, Site site) {
        return slice.reach() != null
                ? site.isIn(slice.reach())
                : slice.content().devices().stream().anyMatch(device -> site.isIn(device.reach()));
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
