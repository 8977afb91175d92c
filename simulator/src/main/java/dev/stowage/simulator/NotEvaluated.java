package dev.stowage.simulator;

import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import java.util.Optional;

/**
 * A pod about which Stowage has no answer. It counts neither as fitting nor as rejected.
 *
 * @param missingKind the kind of object that the input would need for an answer, if that is the cause
 */
public record NotEvaluated(PodInfo pod, String reason, Optional<String> missingKind) {
    private static final String FULL_DUMP =
            "kubectl get namespaces,nodes,pods,daemonsets,deployments,replicasets,statefulsets,jobs,poddisruptionbudgets,cronjobs,horizontalpodautoscalers,resourcequotas,limitranges,priorityclasses,runtimeclasses,services,persistentvolumes,persistentvolumeclaims,storageclasses,volumeattachments,csinodes,csidrivers,csistoragecapacities,deviceclasses,resourceslices,resourceclaims,resourceclaimtemplates -A -o yaml";

    /** From a verdict that is an error or "not evaluated". */
    public static NotEvaluated of(PodInfo pod, Verdict verdict) {
        String prefix = verdict.outcome() == Verdict.Outcome.ERROR ? verdict.plugin() + " fails: " : "";
        return new NotEvaluated(pod, prefix + String.join("; ", verdict.reasons()), verdict.missingKind());
    }

    /** The warning that tells how to get a full dump, if a partial one is the cause for any of the pods. */
    public static Optional<String> partialDumpWarning(Seq<NotEvaluated> pods) {
        Seq<String> kinds = pods.flatMap(pod -> pod.missingKind().stream().toList())
                .distinct()
                .sorted();
        return kinds.isEmpty()
                ? Optional.empty()
                : Optional.of("the input has no " + kinds.mkString(" or ")
                        + " objects, so pods that need one are not evaluated. For a full dump: " + FULL_DUMP);
    }
}
