package dev.stowage.snapshot.internal.state;

import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.input.UnevaluatedObject;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import io.vavr.Lazy;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What loading found out besides the cluster itself. Immutable.
 *
 * @param now the newest timestamp of the input, or an empty string
 * @param ignoredKinds the kinds that the user vouches make no pods
 * @param dump the cluster without the input's changes; null if this is that
 */
public record InputNotes(
        List<String> warnings,
        SortedMap<String, Integer> skippedKinds,
        String now,
        Set<String> ignoredKinds,
        List<UnevaluatedObject> notEvaluated,
        @Nullable Lazy<ClusterContents> dump,
        Outcome outcome) {
    public static final InputNotes NONE = of(List.of(), Collections.emptySortedMap(), "", Set.of(), List.of());

    /**
     * What the controllers made of the manifests.
     *
     * @param refusals by the workloads that would have made the pods
     * @param rollouts the workloads whose pods are replaced
     * @param start the cluster at the moment that the manifests are applied, or null if that is no other than at the end
     */
    public record Outcome(
            SortedMap<ObjectId, List<RefusedPods>> refusals,
            List<ObjectId> rollouts,
            @Nullable ClusterContents start) {}

    public static InputNotes of(
            List<String> warnings,
            SortedMap<String, Integer> skippedKinds,
            String now,
            Set<String> ignoredKinds,
            List<UnevaluatedObject> notEvaluated) {
        return new InputNotes(
                warnings,
                skippedKinds,
                now,
                ignoredKinds,
                notEvaluated,
                null,
                new Outcome(Collections.emptySortedMap(), List.of(), null));
    }

    public InputNotes withWarnings(Collection<String> more) {
        return new InputNotes(
                Stream.concat(warnings.stream(), more.stream()).toList(),
                skippedKinds,
                now,
                ignoredKinds,
                notEvaluated,
                dump,
                outcome);
    }

    public InputNotes at(String time) {
        return new InputNotes(warnings, skippedKinds, time, ignoredKinds, notEvaluated, dump, outcome);
    }

    public InputNotes withNotEvaluated(List<UnevaluatedObject> objects) {
        return new InputNotes(warnings, skippedKinds, now, ignoredKinds, objects, dump, outcome);
    }

    public InputNotes withDump(Lazy<ClusterContents> unchanged) {
        return new InputNotes(warnings, skippedKinds, now, ignoredKinds, notEvaluated, unchanged, outcome);
    }

    public InputNotes withOutcome(
            SortedMap<ObjectId, List<RefusedPods>> refusals, List<ObjectId> rollouts, @Nullable ClusterContents start) {
        return new InputNotes(
                warnings, skippedKinds, now, ignoredKinds, notEvaluated, dump, new Outcome(refusals, rollouts, start));
    }
}
