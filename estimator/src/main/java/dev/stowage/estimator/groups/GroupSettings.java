package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.StrictFields;
import dev.stowage.snapshot.model.InputException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/** What a NodeGroup object says besides its members and template. */
record GroupSettings(
        int minSize, Optional<Integer> maxSize, Optional<BigDecimal> pricePerHour, int priority, Duration startupTime) {
    static final GroupSettings DEFAULTS =
            new GroupSettings(0, Optional.empty(), Optional.empty(), 0, Duration.ofSeconds(90));

    static GroupSettings of(StrictFields spec) {
        GroupSettings settings = new GroupSettings(
                spec.count("minSize").orElse(0),
                spec.count("maxSize"),
                spec.amount("pricePerHour"),
                spec.integer("priority").orElse(0),
                spec.count("startupSeconds").map(Duration::ofSeconds).orElse(DEFAULTS.startupTime));
        if (settings.maxSize.isPresent() && settings.maxSize.get() < settings.minSize) {
            throw new InputException(
                            "is " + settings.maxSize.get() + ", which is below the minSize of " + settings.minSize)
                    .inField("maxSize");
        }
        return settings;
    }
}
