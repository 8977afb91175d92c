package dev.stowage.estimator.groups;

import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.catalogue.InstanceType;
import dev.stowage.estimator.internal.karpenter.NodePoolSpec;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.model.Requirement;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes up the pools of a cluster that does not exist yet. Pods get a cloud's steady amd64 types on demand. Not every
 * image or workload can run on arm64, on spot or on a burstable type, so only the pods that ask for those get them.
 */
final class OpenPools {
    private static final Requirement AMD64 = Requirement.equal(NodeLabels.ARCH, "amd64");
    private static final Requirement ON_DEMAND = Requirement.equal(NodeLabels.CAPACITY_TYPE, NodeLabels.ON_DEMAND);

    private OpenPools() {}

    static List<NodePoolSpec> of(Cloud cloud, MachineMaker machines) {
        AskedLabels asked = machines.asked();
        List<String> burstable = machines.catalogue()
                .typesOf(cloud)
                .filter(InstanceType::isBurstable)
                .map(InstanceType::name)
                .toJavaList();
        Requirement steady = new Requirement(NodeLabels.INSTANCE_TYPE, Requirement.Operator.NOT_IN, burstable);
        List<NodePoolSpec> pools = new ArrayList<>();
        // Its weight keeps the other pools for the pods that it cannot take.
        pools.add(NodePoolSpec.requiring(cloud.toString(), List.of(AMD64, ON_DEMAND, steady), 1));
        if (asked.valuesOf(NodeLabels.ARCH).contains("arm64")) {
            pools.add(NodePoolSpec.requiring(
                    cloud + "-arm64", List.of(Requirement.equal(NodeLabels.ARCH, "arm64"), ON_DEMAND, steady), 0));
        }
        List<String> named = machines.catalogue()
                .typesOf(cloud)
                .filter(type -> type.isBurstable() || !type.architecture().equals("amd64"))
                .map(InstanceType::name)
                .filter(asked.valuesOf(NodeLabels.INSTANCE_TYPE)::contains)
                .toJavaList();
        if (!named.isEmpty()) {
            pools.add(NodePoolSpec.requiring(
                    cloud + "-by-type",
                    List.of(new Requirement(NodeLabels.INSTANCE_TYPE, Requirement.Operator.IN, named), ON_DEMAND),
                    0));
        }
        List<Requirement> spot = new ArrayList<>();
        for (Requirement rule : asked.pendingRequirements()) {
            if (rule.operator() == Requirement.Operator.IN) {
                rule.values().stream()
                        .filter(value -> NodeLabels.meansSpot(rule.key(), value))
                        .forEach(value -> spot.add(Requirement.equal(rule.key(), value)));
            }
        }
        if (!spot.isEmpty()) {
            spot.addAll(List.of(AMD64, steady, Requirement.equal(NodeLabels.CAPACITY_TYPE, NodeLabels.SPOT)));
            pools.add(NodePoolSpec.requiring(cloud + "-spot", spot, 0));
        }
        return pools;
    }
}
