package dev.stowage.simulator.internal;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;
import java.util.Collection;
import java.util.List;

/** Pending pods that every filter judges alike, in the order of their names. A class only decides what may be skipped. */
public final class PodClass {
    private final List<PodInfo> pods;

    /** The list must be immutable. */
    PodClass(List<PodInfo> pods) {
        this.pods = pods;
    }

    /** A class of one. */
    public static PodClass of(PodInfo pod) {
        return new PodClass(List.of(pod));
    }

    /** Never empty. */
    public List<PodInfo> pods() {
        return pods;
    }

    /** A pod that stands for them all. */
    public PodInfo sample() {
        return pods.get(0);
    }

    public int size() {
        return pods.size();
    }

    /** The class of the pods that are left when the first {@code count} have been dealt with. At least one must be. */
    public PodClass withoutFirst(int count) {
        if (count >= size()) {
            throw new IllegalArgumentException("a class cannot be empty, and this one has only " + size() + " pods");
        }
        return count == 0 ? this : new PodClass(pods.subList(count, size()));
    }

    /**
     * Groups pods by value, not by owner: labels that nothing selects and the names of claims make no difference. The
     * classes come in the order of their first pods' names.
     *
     * @param newcomers other pods that may be placed, such as a new node's DaemonSet pods, whose rules may select these
     */
    public static List<PodClass> of(
            Collection<PodInfo> pods,
            Collection<PodInfo> newcomers,
            SnapshotView cluster,
            SchedulerPluginRunner runner) {
        return new PodClassifier(pods, newcomers, cluster, runner).classes();
    }

    @Override
    public String toString() {
        return size() + " like " + sample();
    }
}
