package dev.stowage.simulator.internal;

import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;

/** Verdicts on a pod that needs an absent object. It is rejected, unless the input has none of that kind at all. */
public final class MissingObjects {
    private MissingObjects() {}

    public static Verdict claim(SnapshotView cluster, PodInfo pod, String name) {
        return verdict(
                cluster,
                "PersistentVolumeClaim",
                new ObjectKey(pod.namespace(), name).toString(),
                "persistentvolumeclaim \"" + name + "\" not found");
    }

    public static Verdict verdict(SnapshotView cluster, String kind, String name, String reason) {
        if (cluster.objects().unknownKinds().contains(kind)) {
            return Verdict.needsKind(kind, name);
        }
        return Verdict.rejected(reason).lasting().unresolvable().withDetails("there is no " + kind + " " + name);
    }
}
