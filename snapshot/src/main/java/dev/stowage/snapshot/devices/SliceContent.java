package dev.stowage.snapshot.devices;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a slice offers, apart from where. Nodes with the same hardware share an instance. */
public final class SliceContent {
    private final List<DeviceInfo> devices;
    private final List<CounterSet> sharedCounters;
    private final int hash;

    public SliceContent(List<DeviceInfo> devices, List<CounterSet> sharedCounters) {
        this.devices = List.copyOf(devices);
        this.sharedCounters = List.copyOf(sharedCounters);
        this.hash = 31 * devices.hashCode() + sharedCounters.hashCode();
    }

    public List<DeviceInfo> devices() {
        return devices;
    }

    public List<CounterSet> sharedCounters() {
        return sharedCounters;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof SliceContent that
                        && hash == that.hash
                        && devices.equals(that.devices)
                        && sharedCounters.equals(that.sharedCounters));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return devices + " " + sharedCounters;
    }
}
