package dev.stowage.snapshot.input;

import dev.stowage.snapshot.model.ObjectKey;

/** An object of the input that may make pods, which are in no answer. */
public record UnevaluatedObject(String kind, ObjectKey key, String reason) {
    /** Such as {@code Prometheus shop/main}. */
    public String object() {
        return kind + " " + key;
    }

    /** Whether a user means its kind by this name, which may be in any case and have an API group after a dot. */
    public boolean isOfKind(String name) {
        return kind.equalsIgnoreCase(name.replaceFirst("\\..*", ""));
    }
}
