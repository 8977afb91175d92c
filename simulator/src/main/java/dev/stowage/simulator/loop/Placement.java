package dev.stowage.simulator.loop;

import dev.stowage.simulator.framework.Verdict;
import java.util.List;
import java.util.Optional;

/**
 * What came of one attempt to place a pod.
 *
 * @param verdict without a node, an error or "not evaluated" if any node gave one, and otherwise one of the rejections
 * @param rejectedBy the names of the plugins that did not pass some node, sorted; empty if the pod has a node
 */
public record Placement(Optional<String> node, Verdict verdict, List<String> rejectedBy) {
    static Placement on(String node) {
        return new Placement(Optional.of(node), Verdict.FITS, List.of());
    }

    static Placement refused(Verdict verdict) {
        Refusals refusals = new Refusals();
        refusals.add(verdict);
        return refusals.toPlacement();
    }
}
