package dev.stowage.snapshot.input;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Which kinds {@code stowage dump} listed and which it could not, as the DumpRecord objects of the input say. Of a kind that was
 * listed, an absent object does not exist. Immutable.
 */
public final class DumpRecord {
    public static final String KIND = "DumpRecord";

    private final Set<String> listed = new TreeSet<>();
    private final SortedSet<String> missing = new TreeSet<>();

    private DumpRecord(List<Declaration> records) {
        for (Declaration record : records) {
            if (record.object().getAdditionalProperties().get("spec") instanceof Map<?, ?> spec) {
                if (spec.get("listed") instanceof List<?> kinds) {
                    kinds.forEach(kind -> listed.add(String.valueOf(kind)));
                }
                if (spec.get("missing") instanceof List<?> kinds) {
                    kinds.forEach(kind -> missing.add(String.valueOf(kind)));
                }
            }
        }
        missing.removeAll(listed);
    }

    /** Nothing is listed or missing if the input has no record, as when kubectl wrote it. */
    public static DumpRecord of(Cluster cluster) {
        return of(cluster.declarations(KIND));
    }

    public static DumpRecord of(List<Declaration> records) {
        return new DumpRecord(records);
    }

    /** Whether the input has every object of this kind, even if that is none. */
    public boolean listed(String kind) {
        return listed.contains(kind);
    }

    /** The kinds that the cluster has and the dump could not list. */
    public SortedSet<String> missing() {
        return Collections.unmodifiableSortedSet(missing);
    }
}
