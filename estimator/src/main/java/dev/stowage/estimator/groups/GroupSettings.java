package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.karpenter.NodePoolSpec;
import dev.stowage.estimator.internal.machines.LifeCycleTaints;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Taint;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * What is known of a group besides its members and machines. {@link NodeGroup} describes each part.
 *
 * @param pricePerHour the price that a NodeGroup states for all its nodes
 * @param pool present if the group's NodePool is in the input
 */
record GroupSettings(
        Source source,
        int minSize,
        Optional<Integer> maxSize,
        List<GroupLimit> limits,
        Optional<BigDecimal> pricePerHour,
        int priority,
        Duration startupTime,
        LifeCycleTaints taints,
        Optional<NodePoolSpec> pool) {
    private static final Duration USUAL_STARTUP = Duration.ofSeconds(90);

    /** What tells of the group. */
    enum Source {
        DECLARATION,
        KARPENTER,
        POOL_LABEL
    }

    static GroupSettings derived(boolean isKarpenters, LifeCycleTaints taints) {
        return new GroupSettings(
                isKarpenters ? Source.KARPENTER : Source.POOL_LABEL,
                0,
                Optional.empty(),
                List.of(),
                Optional.empty(),
                0,
                USUAL_STARTUP,
                taints,
                Optional.empty());
    }

    static GroupSettings of(String name, StrictFields spec, LifeCycleTaints taints) {
        int minSize = spec.count("minSize").orElse(0);
        Optional<Integer> maxSize = spec.count("maxSize");
        if (maxSize.isPresent() && maxSize.get() < minSize) {
            throw new InputException("is " + maxSize.get() + ", which is below the minSize of " + minSize)
                    .inField("maxSize");
        }
        return new GroupSettings(
                Source.DECLARATION,
                minSize,
                maxSize,
                maxSize.stream().map(most -> GroupLimit.maxSize(name, most)).toList(),
                spec.amount("pricePerHour"),
                spec.integer("priority").orElse(0),
                spec.count("startupSeconds").map(Duration::ofSeconds).orElse(USUAL_STARTUP),
                taints,
                Optional.empty());
    }

    static GroupSettings of(NodePoolSpec pool, List<Listing> listings, LifeCycleTaints taints) {
        List<GroupLimit> limits = new ArrayList<>();
        pool.halted().ifPresent(reason -> limits.add(GroupLimit.noMore(pool.name(), reason)));
        pool.minValues().forEach((key, least) -> {
            long values = listings.stream()
                    .map(listing -> listing.label(key))
                    .filter(Objects::nonNull)
                    .distinct()
                    .count();
            if (values < least) {
                limits.add(GroupLimit.noMore(
                        pool.name(), "has a minValues of " + least + " for " + key + ", and offers " + values));
            }
        });
        pool.limits().forEach((resource, most) -> limits.add(GroupLimit.ofPool(pool.name(), resource, most)));
        return new GroupSettings(
                Source.KARPENTER,
                pool.replicas().orElse(0),
                limits.stream()
                        .filter(GroupLimit::countsNodes)
                        .map(limit -> (int) Math.min(Integer.MAX_VALUE, limit.most()))
                        .min(Integer::compare),
                List.copyOf(limits),
                Optional.empty(),
                0,
                USUAL_STARTUP,
                taints.withStartup(pool.startupTaints().stream().map(Taint::key).toList()),
                Optional.of(pool));
    }
}
