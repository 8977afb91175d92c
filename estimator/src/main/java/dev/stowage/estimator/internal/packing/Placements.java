package dev.stowage.estimator.internal.packing;

import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.List;

/** Where a {@link Packer} has put its classes' pods, in order. Each class's pods are placed from its first on. */
final class Placements {
    private final List<PodClass> classes;
    private final List<Packed.Run> runs = new ArrayList<>();
    private final int[] byClass;
    private int total;

    Placements(List<PodClass> classes) {
        this.classes = classes;
        byClass = new int[classes.size()];
    }

    int total() {
        return total;
    }

    int waiting(int podClass) {
        return classes.get(podClass).size() - byClass[podClass];
    }

    PodInfo next(int podClass) {
        return classes.get(podClass).pod(byClass[podClass]);
    }

    List<PodInfo> next(int podClass, int count) {
        return classes.get(podClass).pods(byClass[podClass], count);
    }

    /** Notes that so many of the class's next pods went to a node. */
    void add(int podClass, int count, String node, int position) {
        runs.add(new Packed.Run(podClass, byClass[podClass], count, node, position));
        byClass[podClass] += count;
        total += count;
    }

    Packed.Run last() {
        return runs.get(runs.size() - 1);
    }

    List<Packed.Run> toList() {
        return List.copyOf(runs);
    }

    /** Goes back to an earlier {@link #total}. */
    void rollBack(int earlierTotal) {
        while (total > earlierTotal) {
            Packed.Run run = runs.remove(runs.size() - 1);
            byClass[run.podClass()] -= run.count();
            total -= run.count();
        }
    }
}
