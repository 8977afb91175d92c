package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.DeviceView;
import dev.stowage.snapshot.devices.PoolId;
import dev.stowage.snapshot.devices.PoolUsage;
import dev.stowage.snapshot.model.KubernetesVersion;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The pools in which every device was last seen taken. A full cluster is asked about pod after pod, and this spares it taking
 * stock each time. Safe for several threads; it forgets when it is full.
 */
final class ExhaustedPools {
    private static final int CAPACITY = 1 << 16;

    /** All that decides whether a pool's devices are taken. */
    private record Stock(PoolShape shape, PoolUsage usage, KubernetesVersion version) {}

    private final Map<PoolId, Stock> byPool = new ConcurrentHashMap<>();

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
