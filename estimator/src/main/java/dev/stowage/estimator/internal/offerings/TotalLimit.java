package dev.stowage.estimator.internal.offerings;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** At most so much of something in all nodes together. A packer keeps count of it, where it must ask any other limiter. */
public record TotalLimit(long most, String words, ToLongFunction<NodeInfo> amountOf) implements Limiter {
    /** The room for the group's largest offering. */
    @Override
    public Optional<Room> roomFor(NodeGroup group, List<NodeInfo> nodes) {
        long each =
                group.offerings().toJavaStream().mapToLong(this::takenBy).max().orElse(0);
        return each == 0 ? Optional.empty() : Optional.of(new Room(Math.floorDiv(leftBeside(nodes), each), words));
    }

    long takenBy(Offering offering) {
        return amountOf.applyAsLong(
                offering.template().emptyNode(offering.group().newNodeName(1)));
    }

    long leftBeside(List<NodeInfo> nodes) {
        return most - nodes.stream().mapToLong(amountOf).sum();
    }
}
