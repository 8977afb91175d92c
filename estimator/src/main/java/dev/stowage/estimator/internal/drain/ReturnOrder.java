package dev.stowage.estimator.internal.drain;

import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.Comparator;

/** The orders in which a node's evicted pods are taken to reach the scheduler. Nobody controls it, so a drain must hold in each. */
public enum ReturnOrder {
    BY_NAME("by name"),
    IN_REVERSE("in reverse"),
    SMALLEST_FIRST("smallest first");

    private final String words;

    ReturnOrder(String words) {
        this.words = words;
    }

    String words() {
        return words;
    }

    /** A pod's size is its largest share of the node that it leaves. */
    Comparator<PodInfo> leaving(Resources allocatable) {
        Comparator<PodInfo> byName = Comparator.comparing(PodInfo::key);
        return switch (this) {
            case BY_NAME -> byName;
            case IN_REVERSE -> byName.reversed();
            case SMALLEST_FIRST ->
                Comparator.<PodInfo>comparingInt(pod -> pod.claims().size())
                        .thenComparingDouble(pod -> shareOf(pod, allocatable))
                        .thenComparing(byName);
        };
    }

    /** The largest share that the pod requests of any resource, its one pod slot aside. */
    public static double shareOf(PodInfo pod, Resources allocatable) {
        Resources requests = pod.shape().requests();
        double largest = 0;
        for (int i = 0; i < requests.size(); i++) {
            if (!requests.nameAt(i).equals(Resources.PODS)) {
                largest = Math.max(
                        largest,
                        (double) requests.amountAt(i) / (double) Math.max(1, allocatable.get(requests.nameAt(i))));
            }
        }
        return largest;
    }
}
