package dev.stowage.controller.live;

import static java.util.Objects.requireNonNull;

import dev.stowage.dra.AssumeCache;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.devices.DeviceConverter;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passes resource claims through an {@link AssumeCache}, so that assumed ones reach the snapshot and the queue like any other. */
final class LiveClaims {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

    private record Versioned(ClaimInfo claim, long version) {}

    private final AssumeCache<ObjectKey, Versioned> cache =
            new AssumeCache<>(versioned -> versioned.claim().key(), Versioned::version);
    private final DeviceConverter converter;

    LiveClaims(LivePods pods, DeviceConverter converter) {
        this.converter = converter;
        cache.addHandler((before, after) -> pods.setClaim(
                requireNonNull(after == null ? before : after).claim().key(), after == null ? null : after.claim()));
    }

    Table<?> table() {
        return new Table<>(ResourceClaim.class, this::convert, this::inform);
    }

    private void inform(ObjectKey key, @Nullable Versioned before, @Nullable Versioned after) {
        // An informer's version goes back only when etcd has been restored, and then the informer is right.
        if (after == null || (before != null && after.version() <= before.version())) {
            cache.informDeleted(key);
        }
        if (after != null) {
            cache.inform(after);
        }
    }

    AssumeCache.Assumption assume(ResourceClaim claim) {
        return cache.assume(convert(claim));
    }

    void restore(ObjectKey claim) {
        cache.restore(claim);
    }

    private Versioned convert(ResourceClaim claim) {
        String version = Fields.text(claim.getMetadata().getResourceVersion());
        return new Versioned(converter.claim(claim), NUMBER.matcher(version).matches() ? Long.parseLong(version) : 0);
    }
}
