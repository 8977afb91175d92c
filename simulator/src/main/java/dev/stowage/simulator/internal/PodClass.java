package dev.stowage.simulator.internal;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Pending pods that every filter judges alike, in the order of their names. A class only decides what may be skipped. */
public final class PodClass {
    /** Unlike a list, an array gives a pod without a look at it, which is a cache miss. */
    private final PodInfo[] members;

    private final int first;
    private final List<PodInfo> pods;

    /** The array must not change. */
    PodClass(PodInfo[] members, int first) {
        this.members = members;
        this.first = first;
        pods = Collections.unmodifiableList(Arrays.asList(members)).subList(first, members.length);
    }

    /** A class of one. */
    public static PodClass of(PodInfo pod) {
        return new PodClass(new PodInfo[] {pod}, 0);
    }

    /** Never empty. */
    public List<PodInfo> pods() {
        return pods;
    }

    /** The one at this position of {@link #pods}. */
    public PodInfo pod(int position) {
        return members[first + position];
    }

    /** So many of {@link #pods}, from a position on. */
    public List<PodInfo> pods(int position, int count) {
        return Arrays.asList(Arrays.copyOfRange(members, first + position, first + position + count));
    }

    /** A pod that stands for them all. */
    public PodInfo sample() {
        return pod(0);
    }

    public int size() {
        return members.length - first;
    }

    /** The class of the pods that are left when the first {@code count} have been dealt with. At least one must be. */
    public PodClass withoutFirst(int count) {
        if (count >= size()) {
            throw new IllegalArgumentException("a class cannot be empty, and this one has only " + size() + " pods");
        }
        return count == 0 ? this : new PodClass(members, first + count);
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
