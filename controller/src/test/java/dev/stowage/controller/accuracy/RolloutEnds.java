package dev.stowage.controller.accuracy;

import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Where each change ends, by namespace, in words that are the same for the real cluster and for a simulation. */
final class RolloutEnds {
    private RolloutEnds() {}

    static Map<String, String> of(List<RandomChange> changes, Predicate<String> finishes, Map<String, String> pods) {
        return changes.stream()
                .map(RandomChange::namespace)
                .collect(Collectors.toMap(
                        namespace -> namespace,
                        namespace -> (finishes.test(namespace) ? "finishes " : "stalls ")
                                + pods.entrySet().stream()
                                        .filter(pod -> pod.getKey().startsWith(namespace + "/"))
                                        .map(Map.Entry::getValue)
                                        .sorted()
                                        .toList()));
    }

    static String describe(PodInfo pod, boolean runs) {
        return pod.shape().images().get(0).replaceFirst(".*:", "") + " "
                + pod.shape().requests().milliCpu() + "m " + (runs ? "runs" : "waits");
    }
}
