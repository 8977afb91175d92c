package dev.stowage.simulator.loop;

import dev.stowage.simulator.framework.EventResource;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.ObjectKey;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The part of a {@link LiveCluster} that changes resource claims, slices and device classes. */
public final class LiveDevices {
    private final Ledger ledger;

    LiveDevices(Ledger ledger) {
        this.ledger = ledger;
    }

    public void putClaim(ClaimInfo claim) {
        change(devices -> devices.withClaim(claim));
        ledger.claims.confirm(claim.key());
    }

    public void deleteClaim(ObjectKey key) {
        change(devices -> devices.withoutClaim(key));
        ledger.claims.confirm(key);
    }

    /** To replace a slice by one of another pool, delete it first. */
    public void putSlice(SliceInfo slice) {
        SliceInfo before = stored(slice).orElse(null);
        if (!slice.equals(before)) {
            ledger.snapshot.putSlice(slice);
            ledger.raise(EventResource.RESOURCE_SLICE, before, slice);
        }
    }

    /** Deletes the slice with this one's name and pool. */
    public void deleteSlice(SliceInfo slice) {
        stored(slice).ifPresent(before -> {
            ledger.snapshot.removeSlice(before);
            ledger.raise(EventResource.RESOURCE_SLICE, before, null);
        });
    }

    private Optional<SliceInfo> stored(SliceInfo slice) {
        return ledger.snapshot.objects().dra().slicesOf(slice.pool()).stream()
                .filter(other -> other.name().equals(slice.name()))
                .findFirst();
    }

    public void putClass(DeviceClassInfo deviceClass) {
        changeClass(deviceClass.name(), devices -> devices.withClass(deviceClass));
    }

    public void deleteClass(String name) {
        changeClass(name, devices -> devices.withoutClass(name));
    }

    private void changeClass(String name, UnaryOperator<DraSnapshot> change) {
        DeviceClassInfo before = ledger.snapshot.objects().dra().deviceClass(name);
        change(change);
        DeviceClassInfo after = ledger.snapshot.objects().dra().deviceClass(name);
        if (!Objects.equals(before, after)) {
            ledger.raise(EventResource.DEVICE_CLASS, before, after);
        }
    }

    private void change(UnaryOperator<DraSnapshot> change) {
        ledger.snapshot.update(objects -> objects.withDra(change.apply(objects.dra())));
    }
}
