package dev.stowage.dra;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.snapshot.devices.Allocation;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.internal.convert.devices.DeviceConverter;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A cluster with the class {@code gpu}, in which claims are allocated one after another. */
final class Rig {
    static final Labels RACK = Labels.of(Map.of("rack", "a"));
    private static final DeviceAllocator SHARED = new DeviceAllocator();

    final DeviceConverter converter = new DeviceConverter();
    DeviceAllocator allocator = SHARED;
    DraSnapshot dra = DraSnapshot.EMPTY;

    Rig(ResourceSlice... slices) {
        withClass("gpu", "");
        Stream.of(slices).forEach(slice -> dra = dra.withSlice(converter.slice(slice)));
    }

    Rig withClass(String name, String spec) {
        dra = dra.withClass(converter.deviceClass(Devices.deviceClass(name, spec)));
        return this;
    }

    Rig in(String version) {
        dra = dra.withVersion(KubernetesVersion.parse(version));
        return this;
    }

    /** Claims with one owner. */
    List<ClaimInfo> claims(ObjectKey pod, List<ResourceClaim> claims) {
        return claims.stream()
                .map(converter::claim)
                .map(claim -> ClaimInfo.ownedBy(pod, claim.key().name(), claim.spec()))
                .toList();
    }

    /** Tries the claims together on the node {@code node}, and keeps their allocations. */
    AllocationOutcome allocate(List<ClaimInfo> claims) {
        AllocationOutcome outcome = allocator.allocate(dra, "node", RACK, claims);
        if (outcome instanceof AllocationOutcome.Allocated allocated) {
            for (int i = 0; i < claims.size(); i++) {
                dra = dra.withClaim(
                        claims.get(i).allocated(allocated.allocations().get(i)));
            }
        }
        return outcome;
    }

    AllocationOutcome allocate(String... specs) {
        int first = dra.claims().size();
        return allocate(IntStream.range(0, specs.length)
                .mapToObj(i -> converter.claim(Devices.claim("c" + (first + i), specs[i])))
                .toList());
    }

    Allocation allocation(String spec) {
        AllocationOutcome outcome = allocate(spec);
        assertThat(outcome).isInstanceOf(AllocationOutcome.Allocated.class);
        return ((AllocationOutcome.Allocated) outcome).allocations().get(0);
    }

    List<String> devices(String spec) {
        return allocation(spec).results().stream()
                .map(Allocation.Result::device)
                .toList();
    }

    List<String> refusal(String... specs) {
        AllocationOutcome outcome = allocate(specs);
        assertThat(outcome).isInstanceOf(AllocationOutcome.Unavailable.class);
        return ((AllocationOutcome.Unavailable) outcome).details().get();
    }

    String failure(String spec) {
        AllocationOutcome outcome = allocate(spec);
        assertThat(outcome).isInstanceOf(AllocationOutcome.Failed.class);
        return ((AllocationOutcome.Failed) outcome).message();
    }

    /** A claim with one request for the class {@code gpu}. */
    static String wanting(String fields) {
        return "requests: [" + Devices.request("r", fields) + "]";
    }
}
