package dev.stowage.snapshot.internal.load;

import dev.stowage.snapshot.input.UnevaluatedObject;
import dev.stowage.snapshot.internal.admission.Admission;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.internal.state.InputNotes;
import dev.stowage.snapshot.internal.workloads.ReplicaBounds;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec;
import dev.stowage.snapshot.model.PodState;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Collects what applying the manifests needs and the input lacks, as warnings and as objects that are not evaluated. */
final class InputGaps {
    private final LoadOptions options;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Set<UnevaluatedObject> notEvaluated = new LinkedHashSet<>();

    InputGaps(LoadOptions options) {
        this.options = options;
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    /** Notes the classes that a workload's new pods name. A pod of it that exists shows what its RuntimeClass adds. */
    void checkClasses(WorkloadSpec workload, ClusterState state) {
        PodSpec spec = workload.template().source().getSpec();
        Admission admission = new Admission(state.objects());
        if (state.podsOf(workload.id().asController()).stream()
                .allMatch(pod -> pod.state().phase() == PodState.Phase.PLANNED)) {
            checkClasses(spec, admission);
        } else {
            admission.unknownPriority(spec).ifPresent(this::warn);
        }
    }

    void checkClasses(PodSpec spec, Admission admission) {
        admission.unknownPriority(spec).ifPresent(this::warn);
        admission.unknownRuntimeClass(spec).ifPresent(notEvaluated::add);
    }

    /** Notes an autoscaler that is asked to act, on pods whose template is unknown. One whose target does not exist does nothing. */
    void checkTarget(ObjectEntry autoscaler, ClusterState state) {
        ObjectId target = ((ReplicaBounds) autoscaler.value()).target();
        UnevaluatedObject doubt = new UnevaluatedObject(
                autoscaler.kind().name(),
                autoscaler.key(),
                "it scales " + target + ", whose pod template is not in the input");
        if ((autoscaler.isManifest() || options.hpa.isPresent())
                && state.objects().workload(target).isEmpty()
                && (state.countPodsOf(target) > 0 || !Kinds.isWorkload(target.kind()))) {
            notEvaluated.add(doubt);
        }
    }

    InputNotes addedTo(InputNotes notes) {
        return notes.withWarnings(warnings)
                .withNotEvaluated(Stream.concat(
                                notes.notEvaluated().stream(),
                                notEvaluated.stream().filter(doubt -> !options.ignoredKinds.exists(doubt::isOfKind)))
                        .toList());
    }
}
