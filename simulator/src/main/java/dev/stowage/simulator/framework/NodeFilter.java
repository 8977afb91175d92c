package dev.stowage.simulator.framework;

import dev.stowage.snapshot.model.NodeInfo;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One plugin's check of one pod. It is used on one thread, and only until the snapshot changes. */
public non-sealed interface NodeFilter extends PreFilterResult {
    Verdict filter(NodeInfo node);

    /** The names of the only nodes that can pass, if the pod lists them. Others are rejected before any filter runs. */
    default Optional<Set<String>> onlyNodes() {
        return Optional.empty();
    }

    /** What placing the pod changes besides the node. Called only for a node that has just passed all filters. */
    default Reservation reserve(NodeInfo node) {
        return Reservation.NOTHING;
    }

    /** The figures and objects at fault, for people to read. All the nodes were refused by this filter, for the same reasons. */
    default List<String> details(List<NodeInfo> nodes) {
        return List.of();
    }
}
