package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.DeviceInfo;
import dev.stowage.snapshot.devices.PoolUsage;
import dev.stowage.snapshot.devices.Reach;
import dev.stowage.snapshot.devices.SliceInfo;
import java.util.ArrayList;
import java.util.List;

/** The devices that a node can reach, in the order in which they are tried, with what is left of each. */
final class Inventory {
    final Site site;
    final List<Pool> pools;
    final List<Unit> units = new ArrayList<>();

    Inventory(Site site, List<Pool> pools) {
        this.site = site;
        this.pools = pools;
        for (Pool pool : pools) {
            if (pool.isUsable()) {
                add(pool);
            }
        }
    }

    boolean hasInvalidPool() {
        for (Pool pool : pools) {
            if (pool.isInvalid()) {
                return true;
            }
        }
        return false;
    }

    private void add(Pool pool) {
        PoolUsage usage = site.view().usage(pool.id());
        Account counters = pool.shape().newCounters();
        for (SliceInfo slice : pool.slices()) {
            for (DeviceInfo device : slice.content().devices()) {
                List<PoolUsage.Hold> holds = usage.holds(device.name());
                Draw draw = pool.shape().counterDraw(device);
                if (!holds.isEmpty()) {
                    counters.charge(draw);
                }
                Reach reach = slice.reach() != null ? slice.reach() : device.reach();
                if (reach != null && site.isIn(reach)) {
                    units.add(new Unit(units.size(), pool.id(), device, reach, holds, counters, draw));
                }
            }
        }
    }
}
