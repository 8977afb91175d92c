package dev.stowage.simulator.internal.plugins.noderesources;

import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.ArrayList;
import java.util.List;

/** What one pod wants of one scored resource, and how to read that resource on a node without a look-up by name. */
record ScoredDemand(Resources requests, int position, Kind kind, int weight) {
    enum Kind {
        CPU,
        MEMORY,
        OTHER
    }

    /** An extended resource counts only for a pod that requests it, and the pod count never does. */
    static ScoredDemand[] of(Resources requests, List<ScoredResource> scored) {
        List<ScoredDemand> demands = new ArrayList<>(scored.size());
        for (ScoredResource resource : scored) {
            for (int i = 0; i < requests.size(); i++) {
                if (requests.nameAt(i).equals(resource.name())
                        && !resource.name().equals(Resources.PODS)) {
                    demands.add(new ScoredDemand(requests, i, kindOf(resource.name()), resource.weight()));
                }
            }
        }
        return demands.toArray(new ScoredDemand[0]);
    }

    private static Kind kindOf(String name) {
        return name.equals(Resources.CPU) ? Kind.CPU : name.equals(Resources.MEMORY) ? Kind.MEMORY : Kind.OTHER;
    }

    long wanted() {
        return requests.amountAt(position);
    }

    long allocatable(NodeInfo node) {
        return node.spec().allocatable().amountAt(requests, position);
    }

    long requested(NodeInfo node) {
        return node.requested().amountAt(requests, position);
    }

    /** As {@link #requested}, with a container that requests no CPU or memory counted as a small one. */
    long requestedNonZero(NodeInfo node) {
        return kind == Kind.CPU ? node.nonZeroMilliCpu() : kind == Kind.MEMORY ? node.nonZeroMemory() : requested(node);
    }
}
