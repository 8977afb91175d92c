package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.internal.convert.devices.DeviceConverter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The {@link Changes} to resource claims, slices and device classes. With DRA off they do nothing. */
final class DeviceChanges {
    static final List<String> KINDS = List.of("ResourceClaim", "ResourceSlice", "DeviceClass");

    private final DeviceConverter converter = new DeviceConverter();

    /** The Timeline's slices by name. One may come before its node, and then no node lists it. */
    private final Map<String, SliceInfo> applied = new HashMap<>();

    ClaimSpec template(HasMetadata object) {
        return converter.template((ResourceClaimTemplate) object);
    }

    Consumer<World> applying(HasMetadata object) {
        Consumer<World> change = change(object);
        return world -> {
            if (devicesOf(world).isEnabled()) {
                change.accept(world);
            }
        };
    }

    private Consumer<World> change(HasMetadata object) {
        if (object instanceof ResourceClaim given) {
            ClaimInfo claim = converter.claim(given);
            return world -> world.live().devices().putClaim(claim);
        } else if (object instanceof DeviceClass given) {
            DeviceClassInfo deviceClass = converter.deviceClass(given);
            return world -> world.live().devices().putClass(deviceClass);
        }
        SliceInfo slice = converter.slice((ResourceSlice) object);
        Optional<SliceInfo> earlier = Optional.ofNullable(applied.put(slice.name(), slice));
        return world -> {
            find(world, slice.name(), earlier)
                    .filter(old ->
                            !old.pool().equals(slice.pool()) || !Objects.equals(old.nodeName(), slice.nodeName()))
                    .ifPresent(world.live().devices()::deleteSlice);
            world.live().devices().putSlice(slice);
        };
    }

    Predicate<World> deleting(ObjectId id) {
        Predicate<World> change = deletion(id);
        return world -> !devicesOf(world).isEnabled() || change.test(world);
    }

    private Predicate<World> deletion(ObjectId id) {
        if (id.kind().equals("ResourceSlice")) {
            Optional<SliceInfo> earlier = Optional.ofNullable(applied.remove(id.name()));
            return world -> {
                Optional<SliceInfo> slice = find(world, id.name(), earlier);
                slice.ifPresent(world.live().devices()::deleteSlice);
                return slice.isPresent();
            };
        } else if (id.kind().equals("DeviceClass")) {
            return world -> {
                boolean found = devicesOf(world).deviceClass(id.name()) != null;
                world.live().devices().deleteClass(id.name());
                return found;
            };
        }
        return world -> {
            boolean found = devicesOf(world).claim(id.key()) != null;
            world.live().devices().deleteClaim(id.key());
            return found;
        };
    }

    private static Optional<SliceInfo> find(World world, String name, Optional<SliceInfo> earlier) {
        DraSnapshot devices = devicesOf(world);
        return earlier.map(slice -> devices.slicesOf(slice.pool()).stream())
                .orElseGet(() -> Stream.concat(
                        devices.networkSlices().stream(),
                        world.snapshot().listNodeInfos().stream().flatMap(node -> node.slices().stream())))
                .filter(slice -> slice.name().equals(name))
                .findFirst();
    }

    private static DraSnapshot devicesOf(World world) {
        return world.snapshot().objects().dra();
    }
}
