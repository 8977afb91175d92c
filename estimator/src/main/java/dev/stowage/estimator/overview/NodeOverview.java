package dev.stowage.estimator.overview;

import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.CoreEquivalents;
import dev.stowage.estimator.internal.machines.NodeLabels;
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
 * of memory. GPUs count as the part of the price that CPU and memory do not explain, and as at least 20 cores each.
 */
public final class NodeOverview {
    private static final int DECIMALS = 6;

    /** About what the large clouds ask for a core, or for 8 GiB, in an hour. */
    private static final double USUAL_PRICE_OF_A_CORE = 0.032;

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
        double cores =
                Math.max(CoreEquivalents.of(info.spec().allocatable(), 0), CoreEquivalents.of(info.requested(), 0));
        double perGpu = gpus.cards() == 0 ? 0 : coresPerGpu(cores);
        double whole = cores + perGpu * gpus.cards();
        double share = whole == 0 ? 0 : (CoreEquivalents.of(held, 0) + perGpu * gpus.cardsHeldBy(namespace)) / whole;
        return new NamespaceUse(
                namespace,
                pods.size(),
                held,
                gpus.cardsHeldBy(namespace),
                price.map(all -> all.multiply(BigDecimal.valueOf(share)).setScale(DECIMALS, RoundingMode.DOWN)));
    }

    private double coresPerGpu(double cores) {
        double unexplained = price.orElse(BigDecimal.ZERO).doubleValue() / USUAL_PRICE_OF_A_CORE - cores;
        return Math.max(CoreEquivalents.of(Resources.NONE, 1), unexplained / gpus.cards());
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
        return NodeLabels.instanceType(info.labels()::get);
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
