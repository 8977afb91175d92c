package dev.stowage.controller.provider;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/**
 * Adds and removes the nodes of node groups. The autoscaler keeps no record of what it has bought: it asks the provider, which is
 * why a restart buys nothing twice. One thread calls it. A method that fails throws any {@link RuntimeException}.
 */
public interface NodeProvider {
    /**
     * Every machine that was created and not deleted, by this process or an earlier one, even if it was created a moment ago.
     * Changes nothing. The autoscaler touches no other node.
     */
    List<Machine> machines();

    /** Whether the provider finds its groups itself, so that none need be declared. A NodeGroup then only adds to the group of its name. */
    default boolean findsItsGroups() {
        return false;
    }

    /** The objects that describe the groups which it found at the last {@link #machines}: NodeGroups, or Cluster API's. */
    default List<HasMetadata> groupObjects() {
        return List.of();
    }

    /** Asks for one node, and need not wait for it. Its labels must make it a member of the group. */
    Machine create(NodeGroup group, NodeTemplate template);

    /** Whether a machine of the last {@link #machines} will never start, so that it is given up before the provision time is over. */
    default boolean hasFailed(Machine machine) {
        return false;
    }

    /** Removes a machine and its Node. One that is gone already is no error. */
    void delete(Machine machine);
}
