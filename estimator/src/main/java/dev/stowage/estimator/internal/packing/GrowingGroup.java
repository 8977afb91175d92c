package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.NewNodeNames;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.Lazy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A group in one {@link PackingProblem}: how large it is before it grows, and what its new nodes are called. */
final class GrowingGroup {
    /** The part of a group in one zone. Zones are numbered across groups. */
    record Zone(GrowingGroup group, int number, Optional<String> name) {
        int size() {
            return group.sizesByZone.get().getOrDefault(name, 0);
        }
    }

    private final NodeGroup group;
    private final int number;
    private final NewNodeNames freeNames;
    private final Lazy<Map<Optional<String>, Integer>> sizesByZone;
    private final Lazy<Integer> size;
    private final List<String> names = new ArrayList<>();

    GrowingGroup(NodeGroup group, int number, List<NodeInfo> existing, SnapshotView cluster) {
        this.group = group;
        this.number = number;
        freeNames = new NewNodeNames(name -> cluster.getNodeInfo(name).isPresent());
        sizesByZone = Lazy.of(() -> existing.stream()
                .filter(node -> group.contains(node.spec()))
                .collect(Collectors.toMap(
                        node -> Optional.ofNullable(node.labels().get(Labels.ZONE)), node -> 1, Integer::sum)));
        size = sizesByZone.map(
                sizes -> sizes.values().stream().mapToInt(Integer::intValue).sum());
    }

    int number() {
        return number;
    }

    int size() {
        return size.get();
    }

    /** The name of the group's new node at this position, counted from 0. Names that the cluster has are passed over. */
    String nodeName(int position) {
        while (names.size() <= position) {
            names.add(freeNames.next(group.name()));
        }
        return names.get(position);
    }
}
