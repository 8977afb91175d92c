package dev.stowage.snapshot.storage;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.storage.VolumeBindingChoice.LocalUse;
import io.vavr.collection.HashMap;
import io.vavr.collection.Map;
import io.vavr.collection.TreeMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The CSIStorageCapacities, filed by a label that they select, so that finding a node's takes no longer in a larger
 * cluster; and what Reserve has taken of nodes' own disks since. Persistent.
 */
record CapacityTable(
        Map<ObjectKey, StorageCapacity> byKey,
        Map<String, Map<ObjectKey, StorageCapacity>> byLabel,
        Map<Disk, Long> used) {

    static final CapacityTable EMPTY = new CapacityTable(TreeMap.empty(), HashMap.empty(), HashMap.empty());

    /** Where those are filed that ask for no label with one value. */
    private static final String UNLABELLED = "";

    record Disk(String node, String storageClass) {}

    List<StorageCapacity> selecting(Labels labels, String storageClass) {
        List<StorageCapacity> found = new ArrayList<>();
        if (!byKey.isEmpty()) {
            found.addAll(filedUnder(UNLABELLED).values().toJavaList());
            labels.toMap()
                    .forEach((key, value) ->
                            filedUnder(key + "=" + value).values().forEach(found::add));
            found.removeIf(capacity -> !capacity.storageClass().equals(storageClass)
                    || !capacity.nodes().matches(labels));
            found.sort(Comparator.comparing(StorageCapacity::key));
        }
        return found;
    }

    long usedOn(String node, String storageClass) {
        return used.getOrElse(new Disk(node, storageClass), 0L);
    }

    CapacityTable with(StorageCapacity capacity) {
        CapacityTable rest = without(capacity.key());
        String label = labelOf(capacity);
        return new CapacityTable(
                rest.byKey.put(capacity.key(), capacity),
                rest.byLabel.put(label, rest.filedUnder(label).put(capacity.key(), capacity)),
                used);
    }

    CapacityTable without(ObjectKey key) {
        return byKey.get(key)
                .map(CapacityTable::labelOf)
                .map(label -> {
                    Map<ObjectKey, StorageCapacity> rest = filedUnder(label).remove(key);
                    return new CapacityTable(
                            byKey.remove(key), rest.isEmpty() ? byLabel.remove(label) : byLabel.put(label, rest), used);
                })
                .getOrElse(this);
    }

    /** Takes a volume's room with the sign 1, and gives it back with -1. */
    CapacityTable using(@Nullable LocalUse use, int sign) {
        if (use == null) {
            return this;
        }
        Disk disk = new Disk(use.node(), use.storageClass());
        long sum = used.getOrElse(disk, 0L) + sign * use.bytes();
        return new CapacityTable(byKey, byLabel, sum == 0 ? used.remove(disk) : used.put(disk, sum));
    }

    private Map<ObjectKey, StorageCapacity> filedUnder(String label) {
        return byLabel.getOrElse(label, HashMap.empty());
    }

    private static String labelOf(StorageCapacity capacity) {
        return capacity.nodes().requirements().stream()
                .filter(rule -> rule.operator() == Requirement.Operator.IN
                        && rule.values().size() == 1)
                .map(rule -> rule.key() + "=" + rule.values().get(0))
                .findFirst()
                .orElse(UNLABELLED);
    }
}
