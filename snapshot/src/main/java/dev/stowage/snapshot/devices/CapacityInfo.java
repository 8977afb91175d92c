package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.Quantity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much a device has of something, and the policy for requests that share it.
 *
 * @param defaultRequest what a request that names no amount takes; all of it when null
 * @param validValues the only amounts that may be taken, ascending; empty when any may be
 */
public record CapacityInfo(
        Quantity value,
        @Nullable Quantity defaultRequest,
        List<Quantity> validValues,
        @Nullable Range validRange) {

    /** The amounts from {@code min} to {@code max} in steps. */
    public record Range(
            Quantity min, @Nullable Quantity max, @Nullable Quantity step) {
        private @Nullable Quantity roundUp(Quantity requested) {
            Quantity rounded = requested.max(min);
            if (step != null && rounded.compareTo(min) > 0) {
                long missing = Math.floorMod(min.value() - rounded.value(), step.value());
                if (rounded.value() > Long.MAX_VALUE - missing) {
                    return null;
                }
                rounded = Quantity.of(rounded.value() + missing);
            }
            return max != null && rounded.compareTo(max) > 0 ? null : rounded;
        }
    }

    public CapacityInfo {
        validValues = validValues.stream().sorted().toList();
    }

    /** A capacity without a policy. */
    public static CapacityInfo of(Quantity value) {
        return new CapacityInfo(value, null, List.of(), null);
    }

    /** What a request takes, rounded up to a valid amount; null if the policy has none that large. */
    public @Nullable Quantity consumedBy(@Nullable Quantity requested) {
        if (requested == null) {
            return defaultRequest == null ? value : defaultRequest;
        }
        if (validRange != null) {
            return validRange.roundUp(requested);
        }
        for (Quantity valid : validValues) {
            if (requested.compareTo(valid) <= 0) {
                return valid;
            }
        }
        return validValues.isEmpty() ? requested : null;
    }
}
