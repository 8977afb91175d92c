package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.admission.Mutations;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.model.PodInfo;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Makes the pod that a controller creates in place of an evicted one. Safe for several threads. */
public final class Successors {
    private final ObjectTables objects;
    private final Map<ObjectId, PodInfo> templates = new ConcurrentHashMap<>();

    public Successors(ObjectTables objects) {
        this.objects = objects;
    }

    /** The pod as it was, but with its template's size and {@code nodeName} if the input has that template. */
    public PodInfo of(PodInfo pod, String name) {
        PodInfo copy = pod.replacement(name);
        WorkloadSpec controller = objects.templateOwnerOf(pod).orElse(null);
        if (controller == null) {
            return copy;
        }
        PodInfo template =
                templates.computeIfAbsent(controller.id(), unused -> PodFactory.admitted(controller, "", objects));
        if (!template.shape().declared().equals(pod.shape().declared())) {
            copy = copy.withShape(
                    Mutations.between(template, pod).map(Mutations::restored).orElse(pod.shape()));
        }
        return PodFactory.onNamedNode(copy, template.state().nodeName());
    }
}
