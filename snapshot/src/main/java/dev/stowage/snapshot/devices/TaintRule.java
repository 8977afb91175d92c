package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.Taint;
import org.jspecify.annotations.Nullable;

/** A DeviceTaintRule: a taint for the devices of a driver, pool and name, each of which is null for any. */
public record TaintRule(
        String name,
        @Nullable String driver,
        @Nullable String pool,
        @Nullable String device,
        Taint taint) {

    public boolean selects(PoolId in, DeviceInfo info) {
        return (driver == null || driver.equals(in.driver()))
                && (pool == null || pool.equals(in.name()))
                && (device == null || device.equals(info.name()));
    }
}
