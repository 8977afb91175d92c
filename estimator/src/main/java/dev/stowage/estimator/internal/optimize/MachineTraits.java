package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.catalogue.InstanceType;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.model.NodeSpec;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a pod may depend on in a machine without saying so. */
record MachineTraits(
        boolean spot, boolean burstable, @Nullable String architecture) {
    private static final String ARCHITECTURE = "kubernetes.io/arch";
    private static final Optional<String> SPOT = Optional.of("spot");

    static MachineTraits of(Offering offering) {
        return new MachineTraits(
                offering.capacityType().equals(SPOT), offering.isBurstable(), offering.label(ARCHITECTURE));
    }

    static MachineTraits of(NodeSpec node, NodeGroups groups) {
        return new MachineTraits(
                NodeLabels.capacityType(node.labels()::get).equals(SPOT),
                groups.typeOf(node).filter(InstanceType::isBurstable).isPresent(),
                node.labels().get(ARCHITECTURE));
    }

    /** Whether such a machine is no less steady than the usual one, and not known to have another architecture. */
    boolean mayStandInFor(MachineTraits usual) {
        return (!spot || usual.spot)
                && (!burstable || usual.burstable)
                && (architecture == null || usual.architecture == null || architecture.equals(usual.architecture));
    }
}
