package dev.stowage.estimator;

import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Pods that get no node, for one reason.
 *
 * @param plugin the plugin that refused them; empty when a limit did
 * @param reasons the scheduler's own words, or the limit
 * @param details the figures and objects at fault
 */
public record Unplaced(
        Vector<PodInfo> pods, Cause cause, Optional<String> plugin, Vector<String> reasons, Vector<String> details) {
    /** What kind of change would help. */
    public enum Cause {
        /** No new node of the group can take such a pod, even alone. */
        NEVER_FITS,
        /** Another node would take it, but a limit forbids that node. */
        LIMIT_REACHED,
        /** Where other pods are, or are not, keeps it off a new node. */
        CONSTRAINTS
    }

    /** Joins the entries that give the same explanation, and sorts them by their first pods. */
    public static Vector<Unplaced> merged(Iterable<Unplaced> entries) {
        Map<Unplaced, List<PodInfo>> byReason = new LinkedHashMap<>();
        entries.forEach(entry -> entry.pods.forEach(
                byReason.computeIfAbsent(entry.withPods(Vector.empty()), unused -> new ArrayList<>())::add));
        return Vector.ofAll(byReason.entrySet())
                .map(entry ->
                        entry.getKey().withPods(Vector.ofAll(entry.getValue()).sortBy(PodInfo::key)))
                .sortBy(entry -> entry.pods.head().key());
    }

    /** The same explanation, for other pods. */
    public Unplaced withPods(Vector<PodInfo> others) {
        return new Unplaced(others, cause, plugin, reasons, details);
    }
}
