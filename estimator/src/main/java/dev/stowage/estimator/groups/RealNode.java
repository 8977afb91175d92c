package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.estimator.internal.machines.MachineSize;
import dev.stowage.estimator.internal.machines.NodeSetup;
import dev.stowage.estimator.internal.machines.NodeSetup.Kubelet;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Resources;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a node in the input shows about a group's new nodes of the same instance type.
 *
 * @param isMember whether it is of that group, and so has the same disk, image and device plugins
 * @param setup the group's own settings, which win over the node
 */
record RealNode(Blueprint model, boolean isMember, NodeSetup setup) {
    /** Empty for a node that states no capacity, and so has its allocatable in that place. */
    Optional<Long> memoryCapacity() {
        long capacity = model.spec().capacity().memory();
        return capacity > model.spec().allocatable().memory() ? Optional.of(capacity) : Optional.empty();
    }

    /** The formula's amounts, with this node's where they hold. A node that has yet to show any device keeps the formula's. */
    Resources correct(Resources formula, Function<NodeSpec, Resources> part) {
        Resources real = part.apply(model.spec());
        Map<String, Long> amounts = formula.toMap();
        if (!Accelerators.in(real).isEmpty() || !model.slices().isEmpty()) {
            amounts.keySet().removeIf(Accelerators::isOne);
        }
        real.toMap().forEach((resource, amount) -> {
            if (holdsFor(resource)) {
                amounts.put(resource, amount);
            }
        });
        return MachineSize.resources(amounts);
    }

    private boolean holdsFor(String resource) {
        return switch (resource) {
            case Resources.CPU, Resources.MEMORY, Resources.PODS -> hasTheGroupsKubelet();
            case Resources.EPHEMERAL_STORAGE -> isMember && setup.disk().isEmpty() && !setup.usesLocalDisks();
            default -> isMember || Accelerators.isOne(resource);
        };
    }

    /** As far as a node can show that: the group sets nothing, or only the pod limit that its member has. */
    private boolean hasTheGroupsKubelet() {
        int pods = (int) model.spec().allocatable().get(Resources.PODS);
        return setup.kubelet().equals(Kubelet.DEFAULT)
                || (isMember && setup.kubelet().equals(Kubelet.withMaxPods(Optional.of(pods))));
    }
}
