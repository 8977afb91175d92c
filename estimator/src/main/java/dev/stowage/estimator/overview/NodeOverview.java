package dev.stowage.estimator.overview;

import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.CoreEquivalents;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;

/**
 * A node with its price, divided among the namespaces that request parts of it. For that a core counts as much as 8 GiB
 * of memory, and a GPU as much as 20 cores.
 */
public final class NodeOverview {
    private static final int DECIMALS = 6;

    private final NodeInfo info;
    private final Optional<String> group;
    private final Optional<BigDecimal> price;
    private final NodeGpus gpus;
    private final Vector<DeviceCount> devices;
    private final Vector<NamespaceUse> namespaces;

    NodeOverview(NodeInfo info, NodeGroups groups, DraSnapshot dra) {
        this.info = info;
        group = groups.groupOf(info.spec()).map(NodeGroup::name);
        price = groups.priceOf(info.spec());
        gpus = new NodeGpus(info, dra);
        devices = DeviceCount.on(info, dra);
        namespaces = Vector.ofAll(info.pods().groupBy(PodInfo::namespace).values())
                .map(this::useBy)
                .sortBy(NamespaceUse::namespace);
    }

    private NamespaceUse useBy(Seq<PodInfo> pods) {
        String namespace = pods.head().namespace();
        Resources held = pods.foldLeft(Resources.NONE, (sum, pod) -> sum.plus(pod.held()));
        // On an overcommitted node the shares must still add up to no more than the whole.
        double whole = Math.max(
                CoreEquivalents.of(info.spec().allocatable(), gpus.cards()),
                CoreEquivalents.of(info.requested(), gpus.cards()));
        double share = whole == 0 ? 0 : CoreEquivalents.of(held, gpus.cardsHeldBy(namespace)) / whole;
        return new NamespaceUse(
                namespace,
                pods.size(),
                held,
                price.map(all -> all.multiply(BigDecimal.valueOf(share)).setScale(DECIMALS, RoundingMode.DOWN)));
    }

    public String name() {
        return info.name();
    }

    /** The node with its pods. */
    public NodeInfo info() {
        return info;
    }

    public Optional<String> group() {
        return group;
    }

    public Optional<String> instanceType() {
        return Optional.ofNullable(info.labels().get("node.kubernetes.io/instance-type"));
    }

    /** Empty if it is not known, which never means that the node is free. */
    public Optional<BigDecimal> pricePerHour() {
        return price;
    }

    /** The part of the price that no pod requests. */
    public Optional<BigDecimal> idleCostPerHour() {
        return price.map(all -> namespaces
                .foldLeft(all, (left, use) -> left.subtract(use.costPerHour().orElseThrow()))
                .max(BigDecimal.ZERO));
    }

    /** By name. */
    public Vector<NamespaceUse> namespaces() {
        return namespaces;
    }

    /** Its DRA devices of any sort, by driver. */
    public Vector<DeviceCount> devices() {
        return devices;
    }

    /** By kind. */
    public Vector<GpuUse> gpus() {
        return gpus.byKind();
    }
}
