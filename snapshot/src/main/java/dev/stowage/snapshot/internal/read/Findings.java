package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.model.InputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Collects the report from all threads, in an order that does not depend on them. Thread-safe. */
final class Findings {
    static final int MAX_WARNINGS = 50;

    private static final int MAX_NAMED_FILES = 3;

    private record Warning(Origin origin, String text) implements Comparable<Warning> {
        @Override
        public int compareTo(Warning other) {
            return Comparator.comparing((Warning warning) -> warning.origin.file())
                    .thenComparingInt(warning -> warning.origin.line())
                    .thenComparing(Warning::text)
                    .compare(this, other);
        }
    }

    private final SortedMap<String, Integer> skipped = new TreeMap<>();
    private final SortedSet<String> general = new TreeSet<>();
    private final TreeSet<Warning> located = new TreeSet<>();
    private final SortedSet<String> passedOver = new TreeSet<>();
    private boolean truncated;

    synchronized void skipped(String kind) {
        skipped.merge(kind, 1, Integer::sum);
    }

    /** Counts a file of a folder or archive that has nothing like a Kubernetes object in it. */
    synchronized void passedOver(String file) {
        passedOver.add(file);
    }

    /** A warning that is given once, however many objects cause it. */
    synchronized void warn(String text) {
        general.add(text);
    }

    synchronized void warn(Origin origin, InputException warning) {
        located.add(
                new Warning(origin, String.valueOf(warning.at(origin.toString()).getMessage())));
        if (located.size() > MAX_WARNINGS) {
            located.pollLast();
            truncated = true;
        }
    }

    synchronized ReadReport report() {
        List<String> warnings = new ArrayList<>(general);
        if (!passedOver.isEmpty()) {
            int count = passedOver.size();
            warnings.add("passed over " + count + (count == 1 ? " file" : " files") + " with no Kubernetes object: "
                    + String.join(
                            ", ", passedOver.stream().limit(MAX_NAMED_FILES).toList())
                    + (count > MAX_NAMED_FILES ? " and " + (count - MAX_NAMED_FILES) + " more" : ""));
        }
        located.forEach(warning -> warnings.add(warning.text()));
        if (truncated) {
            warnings.add("only the first " + MAX_WARNINGS + " warnings about fields are shown");
        }
        return new ReadReport(skipped, warnings);
    }
}
