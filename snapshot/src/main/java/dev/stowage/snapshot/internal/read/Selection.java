package dev.stowage.snapshot.internal.read;

import org.jspecify.annotations.Nullable;

/**
 * The fields of a value that are worth reading. It names what to leave out, so fields of a newer Kubernetes are kept.
 *
 * <p>The binder always applies it. Parsers apply it too, to save work, as far as the fields that they have met so far
 * tell them the object's kind.
 */
@FunctionalInterface
interface Selection {
    Selection ALL = (key, siblings) -> Selection.ALL;

    /** The selection within a field, and within each element if it is a list; null to leave the field out. */
    @Nullable
    Selection field(String key, Mapping siblings);
}
