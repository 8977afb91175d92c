package dev.stowage.estimator.internal.drain;

import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** The orders in which a node's evicted pods are taken to reach the scheduler. Nobody controls it, so a drain must hold in each. */
public enum ReturnOrder {
    BY_NAME("by name"),
    IN_REVERSE("in reverse"),
    SMALLEST_FIRST("smallest first"),
    SHUFFLED("in a mixed order");

    private final String words;

    ReturnOrder(String words) {
        this.words = words;
    }

    String words() {
        return words;
    }

    /** A pod's size is its largest share of the node that it leaves. The seed decides a shuffle. */
    List<PodInfo> queue(List<PodInfo> pods, Resources allocatable, long seed) {
        List<PodInfo> queue = new ArrayList<>(pods);
        queue.sort(Comparator.comparing(PodInfo::key));
        switch (this) {
            case BY_NAME -> {}
            case IN_REVERSE -> Collections.reverse(queue);
            case SMALLEST_FIRST ->
                queue.sort(Comparator.<PodInfo>comparingInt(pod -> pod.claims().size())
                        .thenComparingDouble(pod -> shareOf(pod, allocatable)));
            case SHUFFLED -> Collections.shuffle(queue, new Random(seed));
        }
        return queue;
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
