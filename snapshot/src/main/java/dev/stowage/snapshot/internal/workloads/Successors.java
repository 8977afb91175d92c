package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.admission.Mutations;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodShape;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Makes the pod that a controller creates in place of an evicted one. Safe for several threads. */
public final class Successors {
    /** Replicas share their shape, so that of their successors is worked out once. */
    private record Change(PodShape origin, PodShape template, PodShape running) {}

    private final ObjectTables objects;
    /** By identity, since comparing templates is slow. */
    private final Map<WorkloadSpec, PodInfo> templates = Collections.synchronizedMap(new IdentityHashMap<>());

    private final Map<Change, PodShape> shapes = new ConcurrentHashMap<>();

    public Successors(ObjectTables objects) {
        this.objects = objects;
    }

    /** The pod as it was, but with its template's size, choice of nodes and {@code nodeName} if the input has that template. */
    public PodInfo of(PodInfo pod, String name) {
        PodInfo copy = pod.replacement(name);
        WorkloadSpec origin = objects.templateOwnerOf(pod).orElse(null);
        if (origin == null) {
            return copy;
        }
        // Under OnDelete, a pod's deletion is what brings in the new template.
        PodInfo template = templateOf(objects.controllerOf(pod)
                .flatMap(objects::controller)
                .filter(spec -> spec.strategy().type() == UpdateStrategy.Type.ON_DELETE && spec.isOutdated(pod))
                .orElse(origin));
        PodInfo original = templateOf(origin);
        PodShape shape = shapes.computeIfAbsent(
                new Change(original.shape(), template.shape(), pod.shape()),
                unused -> Mutations.between(original, pod)
                        .map(mutations -> mutations.successorFrom(template.shape()))
                        .orElse(pod.shape()));

        return PodFactory.onNamedNode(copy.withShape(shape), template.state().nodeName());
    }

    private PodInfo templateOf(WorkloadSpec spec) {
        return templates.computeIfAbsent(spec, unused -> PodFactory.admitted(spec, "", objects));
    }
}
