package dev.stowage.snapshot.devices;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A ResourceSlice: a part of one generation of a pool.
 *
 * @param sliceCount how many slices this generation of the pool has when it is complete
 * @param reach null when each device has its own
 */
public record SliceInfo(
        String name,
        PoolId pool,
        long generation,
        long sliceCount,
        @Nullable Reach reach,
        SliceContent content) {

    public String driver() {
        return pool.driver();
    }

    /** The node to which the slice is local, if any. */
    public @Nullable String nodeName() {
        return reach == null ? null : reach.nodeName();
    }

    public int deviceCount() {
        return content.devices().size();
    }

    /**
     * A new node's own slices, modelled on a member's or on declared ones. Each pool's newest generation becomes a
     * complete pool that is local to the node. Pools and slices keep their order, which is the allocator's.
     */
    public static List<SliceInfo> copiesFor(List<SliceInfo> template, String nodeName) {
        List<SliceInfo> copies = new ArrayList<>(template.size());
        Reach local = Reach.node(nodeName);
        newestByPool(template).forEach((pool, slices) -> {
            // No real slice has a slash in its name, so a copy never replaces one.
            PoolId own = new PoolId(pool.driver(), nodeName + "/" + pool.name());
            for (SliceInfo slice : slices) {
                String name = nodeName + "/"
                        + Integer.toString(100_000 + copies.size()).substring(1);
                copies.add(new SliceInfo(name, own, 1, slices.size(), local, slice.content));
            }
        });
        return List.copyOf(copies);
    }

    /**
     * A value that is equal for nodes with the same devices, whatever their names, serial numbers and pools. Its text
     * is repeatable.
     */
    public static Object layout(List<SliceInfo> slices) {
        return Layout.of(
                newestByPool(slices).values().stream().flatMap(List::stream).toList());
    }

    private static SortedMap<PoolId, List<SliceInfo>> newestByPool(List<SliceInfo> slices) {
        SortedMap<PoolId, List<SliceInfo>> pools = new TreeMap<>();
        for (SliceInfo slice : slices) {
            List<SliceInfo> newest = pools.getOrDefault(slice.pool, List.of());
            if (newest.isEmpty() || newest.get(0).generation < slice.generation) {
                pools.put(slice.pool, List.of(slice));
            } else if (newest.get(0).generation == slice.generation) {
                pools.put(slice.pool, Sorted.with(newest, slice, Comparator.comparing(SliceInfo::name)));
            }
        }
        return pools;
    }
}
