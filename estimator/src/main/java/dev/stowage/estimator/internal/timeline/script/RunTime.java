package dev.stowage.estimator.internal.timeline.script;

import dev.stowage.estimator.internal.Durations;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** How long a pod runs once it is bound, by its annotation. Without one it runs until something removes it. */
public final class RunTime {
    static final String ANNOTATION = "stowage.dev/run-time";

    /** Their pods have {@code restartPolicy: Always}: a container that ends starts again, and the pod keeps its node. */
    private static final Set<String> RESTARTING = Set.of(
            "ReplicaSet",
            "Deployment",
            "ReplicationController",
            "StatefulSet",
            "DaemonSet",
            "Rollout",
            "CloneSet",
            "DeploymentConfig");

    private RunTime() {}

    public static Optional<Duration> of(PodInfo pod) {
        return restarts(pod) ? Optional.empty() : stated(pod);
    }

    /** Refuses a run time that cannot be read, warns of one that has no effect, and returns the pod. */
    public static PodInfo check(PodInfo pod, Set<String> warnings) {
        if (stated(pod).isPresent() && restarts(pod)) {
            Owner workload = pod.workload();
            warnings.add("the pods of " + workload.kind() + " " + pod.namespace() + "/" + workload.name()
                    + " restart in place, so their " + ANNOTATION + " is ignored");
        }
        return pod;
    }

    private static Optional<Duration> stated(PodInfo pod) {
        return Optional.ofNullable(pod.annotations().get(ANNOTATION))
                .map(text -> Fields.in("metadata.annotations[" + ANNOTATION + "]", () -> Durations.parse(text)));
    }

    private static boolean restarts(PodInfo pod) {
        return RESTARTING.contains(pod.workload().kind());
    }
}
