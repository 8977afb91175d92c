package dev.stowage.estimator.groups;

import dev.stowage.snapshot.model.Labels;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An offering before it belongs to a group.
 *
 * @param machine what the offerings of one instance type share
 * @param place the labels of the zone and capacity type, which replace the machine's
 */
record Listing(Blueprint machine, Labels place, Optional<BigDecimal> price) {
    @Nullable
    String label(String key) {
        String value = place.get(key);
        return value != null ? value : machine.spec().labels().get(key);
    }

    Listing withPrice(Optional<BigDecimal> changed) {
        return new Listing(machine, place, changed);
    }
}
