package dev.stowage.snapshot.model;

import org.jspecify.annotations.Nullable;

/** A toleration. An empty key or effect stands for any, and so does a null value, which is the operator Exists. */
public record Toleration(String key, @Nullable String value, String effect) {
    public boolean tolerates(Taint taint) {
        return (effect.isEmpty() || effect.equals(taint.effect()))
                && (key.isEmpty() || key.equals(taint.key()))
                && (value == null || value.equals(taint.value()));
    }
}
