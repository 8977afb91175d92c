package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.DeviceInfo;
import dev.stowage.snapshot.devices.PoolUsage;
import dev.stowage.snapshot.devices.Reach;
import dev.stowage.snapshot.devices.SliceInfo;
import java.util.ArrayList;
import java.util.List;

/** The devices that a node can reach, in the order in which they are tried, with what is left of each. */
final class ReachableDevices {
    final NodeDevices node;
    final List<ResourcePool> pools;
    final List<DeviceState> devices = new ArrayList<>();

    private ReachableDevices(NodeDevices node, List<ResourcePool> pools) {
        this.node = node;
        this.pools = pools;
    }

    static ReachableDevices all(NodeDevices node, List<ResourcePool> pools) {
        ReachableDevices reachable = new ReachableDevices(node, pools);
        pools.stream().filter(ResourcePool::isUsable).forEach(reachable::add);
        return reachable;
    }

    static ReachableDevices none(NodeDevices node, List<ResourcePool> pools) {
        return new ReachableDevices(node, pools);
    }

    boolean hasFreeDevice() {
        for (DeviceState device : devices) {
            if (!device.isTaken()) {
                return true;
            }
        }
        return false;
    }

    /** Without the devices of pools that are known to have none free. It notes those that it finds to be so. */
    static ReachableDevices except(ExhaustedPools exhausted, NodeDevices node, List<ResourcePool> pools) {
        ReachableDevices reachable = new ReachableDevices(node, pools);
        for (ResourcePool pool : pools) {
            if (pool.isUsable() && !exhausted.contains(pool, node.view()) && !reachable.add(pool)) {
                exhausted.add(pool, node.view());
            }
        }
        return reachable;
    }

    boolean hasInvalidPool() {
        for (ResourcePool pool : pools) {
            if (pool.isInvalid()) {
                return true;
            }
        }
        return false;
    }

    /** Returns false if every device of the pool is taken. */
    private boolean add(ResourcePool pool) {
        boolean mayHaveFree = false;
        PoolUsage usage = node.view().usage(pool.id());
        AmountsLeft counters = pool.shape().newCounters();
        for (SliceInfo slice : pool.slices()) {
            for (DeviceInfo published : slice.content().devices()) {
                DeviceInfo info = node.asSeen(pool.id(), published);
                List<PoolUsage.Hold> holds = usage.holds(info.name());
                Consumption draw = pool.shape().counterDraw(info);
                if (!holds.isEmpty()) {
                    counters.charge(draw);
                }
                Reach reach = slice.reach() != null ? slice.reach() : info.reach();
                if (reach != null && node.isIn(reach)) {
                    DeviceState device = new DeviceState(devices.size(), pool.id(), info, reach, holds, counters, draw);
                    devices.add(device);
                    mayHaveFree |= !device.isTaken();
                } else {
                    mayHaveFree = true;
                }
            }
        }
        return mayHaveFree;
    }
}
