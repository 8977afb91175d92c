package dev.stowage.estimator.internal.offerings;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The tightest of several limits. */
public record AllLimits(List<Limiter> limiters) implements Limiter {
    @Override
    public Optional<Room> roomFor(NodeGroup group, List<NodeInfo> nodes) {
        return limiters.stream()
                .flatMap(limiter -> limiter.roomFor(group, nodes).stream())
                .min(Comparator.comparingLong(Room::nodes));
    }

    public static Stream<Limiter> partsOf(Limiter limiter) {
        return limiter instanceof AllLimits all
                ? all.limiters.stream().flatMap(AllLimits::partsOf)
                : Stream.of(limiter);
    }
}
