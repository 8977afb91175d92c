package dev.stowage.snapshot.devices;

import io.vavr.collection.HashMap;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** Slices by name, by node and by pool. Every list is sorted by name, and none in a map is empty. */
record SliceTable(
        HashMap<String, SliceInfo> byName,
        HashMap<String, List<SliceInfo>> byNode,
        HashMap<PoolId, List<SliceInfo>> byPool,
        List<SliceInfo> network) {

    static final SliceTable EMPTY = new SliceTable(HashMap.empty(), HashMap.empty(), HashMap.empty(), List.of());
    private static final Comparator<SliceInfo> BY_NAME = Comparator.comparing(SliceInfo::name);

    SliceTable with(SliceInfo slice) {
        return without(slice.name())
                .changed(slice, byName.put(slice.name(), slice), list -> Sorted.with(list, slice, BY_NAME));
    }

    SliceTable without(String name) {
        SliceInfo old = byName.get(name).getOrNull();
        return old == null
                ? this
                : changed(
                        old,
                        byName.remove(name),
                        list -> Sorted.without(list, slice -> slice.name().equals(name)));
    }

    private SliceTable changed(
            SliceInfo slice, HashMap<String, SliceInfo> names, UnaryOperator<List<SliceInfo>> change) {
        String node = slice.nodeName();
        return new SliceTable(
                names,
                node == null ? byNode : changed(byNode, node, change),
                changed(byPool, slice.pool(), change),
                node == null ? change.apply(network) : network);
    }

    private static <K> HashMap<K, List<SliceInfo>> changed(
            HashMap<K, List<SliceInfo>> lists, K key, UnaryOperator<List<SliceInfo>> change) {
        List<SliceInfo> list = change.apply(lists.getOrElse(key, List.of()));
        return list.isEmpty() ? lists.remove(key) : lists.put(key, list);
    }
}
