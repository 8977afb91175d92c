package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.DeviceView;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.PoolId;
import dev.stowage.snapshot.devices.PoolUsage;
import dev.stowage.snapshot.model.KubernetesVersion;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The pools in which every device was last seen taken. A full cluster is asked about pod after pod, and this spares it taking
 * stock each time. Safe for several threads; it forgets when it is full.
 */
final class ExhaustedPools {
    private static final int CAPACITY = 1 << 16;

    /** All that decides whether a pool's devices are taken. */
    private record Stock(PoolShape shape, PoolUsage usage, KubernetesVersion version) {}

    /** The nodes that reach no free device in one view. Until a pod gets a device, they are answered without a look at their pools. */
    private record Nodes(DeviceView view, Map<String, ReachableDevices> byName) {}

    private final Map<PoolId, Stock> byPool = new ConcurrentHashMap<>();
    private volatile Nodes nodes = new Nodes(DraSnapshot.EMPTY, new ConcurrentHashMap<>());

    /** The devices that a node can reach, without those of exhausted pools. */
    @SuppressWarnings("ReferenceEquality") // Comparing views by value would cost more than taking stock.
    ReachableDevices othersFor(NodeDevices node, Function<NodeDevices, List<ResourcePool>> pools) {
        Nodes known = nodes;
        ReachableDevices seen = known.view() == node.view() ? known.byName().get(node.nodeName()) : null;
        if (seen != null && seen.node.labels().equals(node.labels())) {
            return seen;
        }
        ReachableDevices reachable = ReachableDevices.except(this, node, pools.apply(node));
        // Only a DraSnapshot is sure not to change.
        if (!reachable.hasFreeDevice() && node.view() instanceof DraSnapshot) {
            if (known.view() != node.view()) {
                known = new Nodes(node.view(), new ConcurrentHashMap<>());
                nodes = known;
            }
            known.byName().put(node.nodeName(), ReachableDevices.none(node, reachable.pools));
        }
        return reachable;
    }

    boolean contains(ResourcePool pool, DeviceView view) {
        Stock seen = byPool.get(pool.id());
        return seen != null && seen.equals(stockOf(pool, view));
    }

    void add(ResourcePool pool, DeviceView view) {
        if (byPool.size() >= CAPACITY) {
            byPool.clear();
        }
        byPool.put(pool.id(), stockOf(pool, view));
    }

    private static Stock stockOf(ResourcePool pool, DeviceView view) {
        return new Stock(pool.shape(), view.usage(pool.id()), view.version());
    }
}
