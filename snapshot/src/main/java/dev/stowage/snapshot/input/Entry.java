package dev.stowage.snapshot.input;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.read.Origin;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import org.jspecify.annotations.Nullable;

/**
 * One object of the input, converted.
 *
 * @param version the resource version of a record, which may be empty; null for a manifest
 * @param origin null for an object that came from no file
 */
record Entry(
        String kind,
        ObjectKey key,
        @Nullable String version,
        @Nullable Origin origin,
        Object value) {
    boolean isManifest() {
        return version == null;
    }

    String location() {
        return origin == null ? "" : origin.toString();
    }

    InputException refuse(InputException problem) {
        return problem.inObject(kind + " " + key).at(location());
    }

    /** Of two records, the later one. Two that differ and cannot be put in order are an error, as are two differing manifests. */
    static Entry later(Entry a, Entry b) {
        String first = Fields.text(a.version);
        String second = Fields.text(b.version);
        int order = first.length() == second.length() ? first.compareTo(second) : first.length() - second.length();
        if (order != 0) {
            return order > 0 ? a : b;
        }
        Entry kept = a.location().compareTo(b.location()) <= 0 ? a : b;
        if (first.isEmpty() && !a.value.equals(b.value)) {
            Entry other = kept.equals(a) ? b : a;
            throw other.refuse(new InputException("is given twice, with different contents"
                    + (kept.origin == null ? "" : "; the other is at " + kept.location())));
        }
        return kept;
    }
}
