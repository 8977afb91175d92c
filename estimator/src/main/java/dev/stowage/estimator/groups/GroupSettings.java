package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.StrictFields;
import dev.stowage.snapshot.model.InputException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;

/** What a NodeGroup or NodePool says besides its members and machines. {@link NodeGroup} describes each part. */
record GroupSettings(
        int minSize,
        Optional<Integer> maxSize,
        Optional<BigDecimal> pricePerHour,
        int priority,
        Duration startupTime,
        boolean isNodePool,
        int weight,
        SortedMap<String, Long> limits,
        SortedMap<String, Integer> minValues) {
    static final GroupSettings DEFAULTS = of(StrictFields.of(null));

    static GroupSettings of(StrictFields spec) {
        GroupSettings settings = new GroupSettings(
                spec.count("minSize").orElse(0),
                spec.count("maxSize"),
                spec.amount("pricePerHour"),
                spec.integer("priority").orElse(0),
                Duration.ofSeconds(spec.count("startupSeconds").orElse(90)),
                false,
                0,
                Collections.emptySortedMap(),
                Collections.emptySortedMap());
        if (settings.maxSize.isPresent() && settings.maxSize.get() < settings.minSize) {
            throw new InputException(
                            "is " + settings.maxSize.get() + ", which is below the minSize of " + settings.minSize)
                    .inField("maxSize");
        }
        return settings;
    }
}
