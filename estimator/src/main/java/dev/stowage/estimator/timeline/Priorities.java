package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.PodInfo;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import java.util.Comparator;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The PriorityClasses that a Timeline has applied so far. They count for the pods and workloads that it applies later. */
final class Priorities {
    private final SortedMap<String, PriorityClass> classes = new TreeMap<>();

    void put(PriorityClass priorityClass) {
        Fields.required("value", priorityClass.getValue());
        classes.put(Metadata.name(priorityClass), priorityClass);
    }

    /** Writes the priority into the spec, as admission does. The cluster's own admission sees to the input's classes. */
    void fillIn(PodSpec spec) {
        String name = Fields.text(spec.getPriorityClassName());
        Optional<PriorityClass> found = name.isEmpty()
                ? classes.values().stream()
                        .filter(each -> Fields.isTrue(each.getGlobalDefault()))
                        .min(Comparator.comparing(PriorityClass::getValue))
                : Optional.ofNullable(classes.get(name));
        found.filter(unused -> spec.getPriority() == null).ifPresent(chosen -> {
            spec.setPriority(chosen.getValue());
            spec.setPreemptionPolicy(
                    spec.getPreemptionPolicy() == null ? chosen.getPreemptionPolicy() : spec.getPreemptionPolicy());
        });
    }

    /** A warning, if the class that the spec names seems to be missing. */
    static Optional<String> doubt(PodSpec spec, PodInfo admitted) {
        String name = Fields.text(spec.getPriorityClassName());
        return spec.getPriority() == null && !name.isEmpty() && admitted.priority() == 0
                ? Optional.of("the Timeline's pods that name the PriorityClass " + name
                        + " get priority 0; if that is wrong, add the class to the input")
                : Optional.empty();
    }
}
