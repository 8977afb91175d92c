package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.ObjectKey;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who holds the devices of one pool. Admin access holds nothing. */
public final class PoolUsage {
    static final PoolUsage NONE = new PoolUsage(io.vavr.collection.HashMap.empty());
    private static final Comparator<Hold> BY_CLAIM = Comparator.comparing(Hold::claim);

    /** A claim's hold on a device. */
    public record Hold(ObjectKey claim, Allocation.Result result) {}

    private final io.vavr.collection.HashMap<String, List<Hold>> byDevice;

    private PoolUsage(io.vavr.collection.HashMap<String, List<Hold>> byDevice) {
        this.byDevice = byDevice;
    }

    public boolean isEmpty() {
        return byDevice.isEmpty();
    }

    /** How many devices are held, wholly or in part. */
    public int deviceCount() {
        return byDevice.size();
    }

    /** The holds on a device, by claim. */
    public List<Hold> holds(String device) {
        return byDevice.getOrElse(device, List.of());
    }

    PoolUsage with(ObjectKey claim, Allocation.Result result) {
        List<Hold> holds = Sorted.with(holds(result.device()), new Hold(claim, result), BY_CLAIM);
        return new PoolUsage(byDevice.put(result.device(), holds));
    }

    PoolUsage without(ObjectKey claim, String device) {
        List<Hold> rest = Sorted.without(holds(device), hold -> hold.claim().equals(claim));
        return new PoolUsage(rest.isEmpty() ? byDevice.remove(device) : byDevice.put(device, rest));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PoolUsage that && byDevice.equals(that.byDevice);
    }

    @Override
    public int hashCode() {
        return byDevice.hashCode();
    }
}
