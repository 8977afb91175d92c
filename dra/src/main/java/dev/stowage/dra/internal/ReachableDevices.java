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

    ReachableDevices(NodeDevices node, List<ResourcePool> pools) {
        this.node = node;
        this.pools = pools;
        for (ResourcePool pool : pools) {
            if (pool.isUsable()) {
                add(pool);
            }
        }
    }

    boolean hasInvalidPool() {
        for (ResourcePool pool : pools) {
            if (pool.isInvalid()) {
                return true;
            }
        }
        return false;
    }

    private void add(ResourcePool pool) {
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
                    devices.add(new DeviceState(devices.size(), pool.id(), info, reach, holds, counters, draw));
                }
            }
        }
    }
}
