package dev.stowage.snapshot.model;

import org.jspecify.annotations.Nullable;

/**
 * A toleration. An empty key or effect stands for any, and so does a null value, which is the operator Exists.
 *
 * @param expires whether it has {@code tolerationSeconds}, after which its pod is evicted all the same
 */
public record Toleration(String key, @Nullable String value, String effect, boolean expires) {
    /** One that holds for good. */
    public Toleration(String key, @Nullable String value, String effect) {
        this(key, value, effect, false);
    }

    public boolean tolerates(Taint taint) {
        return (effect.isEmpty() || effect.equals(taint.effect()))
                && (key.isEmpty() || key.equals(taint.key()))
                && (value == null || value.equals(taint.value()));
    }
}
