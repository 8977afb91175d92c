package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.convert.CountOrPercent;
import org.jspecify.annotations.Nullable;

/**
 * How a workload replaces the pods of an earlier template.
 *
 * @param partition how many of them it keeps
 * @param ordered whether it replaces none while any pod is not ready, as a StatefulSet with {@code OrderedReady} does
 */
public record UpdateStrategy(
        Type type, CountOrPercent maxSurge, CountOrPercent maxUnavailable, CountOrPercent partition, boolean ordered) {
    static final UpdateStrategy ON_DELETE = of(Type.ON_DELETE);
    static final CountOrPercent QUARTER = CountOrPercent.percent(25);

    /** The names are Kubernetes' own, and Argo's. */
    public enum Type {
        ROLLING_UPDATE("RollingUpdate"),
        RECREATE("Recreate"),
        /** All new pods start before any old one ends. */
        BLUE_GREEN("BlueGreen"),
        ON_DELETE("OnDelete"),
        /** A changed template waits, so even new replicas come from the earlier one. */
        PAUSED("Paused");

        private final String text;

        Type(String text) {
            this.text = text;
        }

        @Override
        public String toString() {
            return text;
        }
    }

    static UpdateStrategy of(Type type) {
        return new UpdateStrategy(type, CountOrPercent.ZERO, CountOrPercent.ZERO, CountOrPercent.ZERO, false);
    }

    static UpdateStrategy rolling(CountOrPercent maxSurge, CountOrPercent maxUnavailable) {
        return new UpdateStrategy(Type.ROLLING_UPDATE, maxSurge, maxUnavailable, CountOrPercent.ZERO, false);
    }

    /** A rolling update whose {@code maxSurge} and {@code maxUnavailable}, if they are given, are below a field. */
    static UpdateStrategy rolling(
            String field,
            @Nullable Object surge,
            CountOrPercent usualSurge,
            @Nullable Object unavailable,
            CountOrPercent usualUnavailable) {
        return rolling(
                CountOrPercent.of(field + ".maxSurge", surge).orElse(usualSurge),
                CountOrPercent.of(field + ".maxUnavailable", unavailable).orElse(usualUnavailable));
    }

    UpdateStrategy keeping(String field, @Nullable Object kept, boolean inOrder) {
        return new UpdateStrategy(
                type,
                maxSurge,
                maxUnavailable,
                CountOrPercent.of(field + ".partition", kept).orElse(CountOrPercent.ZERO),
                inOrder);
    }

    UpdateStrategy oneAtATime() {
        return type == Type.ROLLING_UPDATE
                ? new UpdateStrategy(type, maxSurge, CountOrPercent.ONE, partition, ordered)
                : this;
    }

    /** Whether the controller itself deletes the pods of an earlier template. */
    public boolean replacesPods() {
        return type != Type.ON_DELETE && type != Type.PAUSED;
    }
}
