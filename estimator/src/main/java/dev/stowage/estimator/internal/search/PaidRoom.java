package dev.stowage.estimator.internal.search;

import dev.stowage.estimator.internal.packing.Packer;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.snapshot.model.PodRules;
import java.util.List;
import java.util.function.IntPredicate;

/** Places pods where they cost nothing more: on the new nodes so far, and on existing nodes that those have reopened. */
final class PaidRoom {
    private PaidRoom() {}

    /**
     * Says whether the class's next pod found a place. A spread tries the existing nodes first, which leaves new room
     * to others; any other rule tries them last, since it must ask each of them again every time.
     */
    static boolean place(int podClass, Packer packer, PackingProblem problem) {
        if (problem.backlog().roomOnExisting(podClass) == 0) {
            return packer.placeOnNew(podClass);
        }
        PodRules rules = problem.classes().get(podClass).sample().shape().podRules();
        boolean onlySpreads = rules.affinity().isEmpty() && !rules.spread().isEmpty();
        return onlySpreads
                ? packer.placeOnExisting(podClass) || packer.placeOnNew(podClass)
                : packer.placeOnNew(podClass) || packer.placeOnExisting(podClass);
    }

    /** Places these classes' pods in turn, again and again until a pass places none: spread and affinity can reopen a node. */
    static void repeat(List<Integer> order, Packer packer, IntPredicate placeNext) {
        for (int before = -1; before < packer.placed(); ) {
            before = packer.placed();
            for (int podClass : order) {
                boolean placed = true;
                while (placed) {
                    placed = packer.waiting(podClass) > 0 && placeNext.test(podClass);
                }
            }
        }
    }
}
