package dev.stowage.snapshot.devices;

import static dev.stowage.testdata.devices.Devices.local;
import static dev.stowage.testdata.devices.Devices.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.snapshot.internal.convert.devices.DeviceConverter;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class DraSnapshotTest {
    private static final ObjectKey FIRST = ObjectKey.parse("first");
    private static final ObjectKey SECOND = ObjectKey.parse("second");
    private static final PoolId POOL = new PoolId(Devices.DRIVER, "node");

    private final DeviceConverter converter = new DeviceConverter();

    private static Allocation holding(Allocation.Access access) {
        return new Allocation(
                List.of(new Allocation.Result("r", POOL, "gpu-0", access, new TreeMap<>(), List.of())),
                List.of(),
                null);
    }

    @Test
    void aSharedClaimIsFreedWithItsLastConsumer() {
        ClaimInfo claim = converter.claim(Devices.claim("shared", ""));
        List<PodClaim> entries = List.of(new PodClaim("gpu", "shared", null, null));
        DraSnapshot one = DraSnapshot.EMPTY
                .withClaim(claim.allocated(holding(Allocation.Access.EXCLUSIVE)))
                .withPod(FIRST, entries)
                .withPod(SECOND, entries)
                .withoutPod(FIRST, entries);
        assertThat(one.claim(claim.key()).consumers()).containsExactly("second");
        assertThat(one.usage(POOL).holds("gpu-0")).hasSize(1);
        assertThat(one.withoutPod(SECOND, entries)).isEqualTo(DraSnapshot.EMPTY.withClaim(claim));
    }

    @Test
    void anOwnedClaimComesAndGoesWithItsPod() {
        ClaimInfo own = ClaimInfo.ownedBy(
                FIRST, "first-gpu", converter.claim(Devices.claim("any", "")).spec());
        List<PodClaim> entries = List.of(new PodClaim("gpu", "first-gpu", "template", own));
        assertThat(DraSnapshot.EMPTY.claim(FIRST, entries.get(0))).isEqualTo(own);
        DraSnapshot placed = DraSnapshot.EMPTY.withPod(FIRST, entries);
        assertThat(placed.claims()).containsExactly(own);
        assertThat(placed.withoutPod(FIRST, entries)).isEqualTo(DraSnapshot.EMPTY);
    }

    @Test
    void adminAccessHoldsNothing() {
        ClaimInfo claim = converter.claim(Devices.claim("monitor", "")).allocated(holding(Allocation.Access.ADMIN));
        assertThat(DraSnapshot.EMPTY.withClaim(claim).usage(POOL).isEmpty()).isTrue();
    }

    @Test
    void aSliceThatMovesLeavesItsOldNodeAndPool() {
        SliceInfo moved = converter.slice(slice("node", "allNodes: true, pool: {name: fabric}"));
        DraSnapshot dra = DraSnapshot.EMPTY
                .withSlice(converter.slice(local("node", 1, i -> "")))
                .withSlice(moved);
        assertThat(dra).isEqualTo(DraSnapshot.of(List.of(), List.of(moved), List.of()));
        assertThat(dra.networkSlices()).containsExactly(moved);
    }

    @Test
    void theNewestClassServesAnExtendedResource() {
        DraSnapshot dra = DraSnapshot.EMPTY;
        for (String nameAndYear : List.of("a 2024", "c 2025", "b 2025")) {
            DeviceClass deviceClass =
                    Devices.deviceClass(nameAndYear.substring(0, 1), "extendedResourceName: example.com/gpu");
            deviceClass.getMetadata().setCreationTimestamp(nameAndYear.substring(2) + "-01-01T00:00:00Z");
            dra = dra.withClass(converter.deviceClass(deviceClass));
        }
        assertThat(dra.classFor("example.com/gpu").name()).isEqualTo("b");
        assertThat(dra.withoutClass("b").classFor("example.com/gpu").name()).isEqualTo("c");
        assertThat(dra.classFor("deviceclass.resource.kubernetes.io/a").name()).isEqualTo("a");
    }

    @Test
    void switchedOffItIgnoresEveryChange() {
        DraSnapshot dra = DraSnapshot.DISABLED
                .withClaim(converter.claim(Devices.claim("claim", "")))
                .withClass(converter.deviceClass(Devices.deviceClass("gpu", "")))
                .withNodeSlices("node", List.of(converter.slice(local("node", 1, i -> ""))));
        assertThat(dra).isSameAs(DraSnapshot.DISABLED).isNotEqualTo(DraSnapshot.EMPTY);
    }

    @Test
    void aNewNodeGetsCompletePoolsOfItsOwnFromTheNewestGeneration() {
        SliceInfo old =
                converter.slice(slice("old", "nodeName: m, pool: {name: m, generation: 1}, devices: [{name: a}]"));
        SliceInfo current = converter.slice(slice(
                "new", "nodeName: m, pool: {name: m, generation: 2, resourceSliceCount: 5}, devices: [{name: b}]"));
        List<SliceInfo> copies = SliceInfo.copiesFor(List.of(current, old), "one");
        assertThat(copies).singleElement().satisfies(copy -> {
            assertThat(copy.nodeName()).isEqualTo("one");
            assertThat(copy.sliceCount()).isOne();
            assertThat(copy.content()).isSameAs(current.content());
            SliceInfo other = SliceInfo.copiesFor(List.of(current), "two").get(0);
            assertThat(copy.pool()).isNotIn(current.pool(), other.pool());
            assertThat(copy.name()).isNotIn(current.name(), other.name());
        });
    }

    @Test
    void aLayoutIgnoresSerialNumbersButNotModelsOrCounts() {
        assertThat(layout("a", 2, "big"))
                .isEqualTo(layout("b", 2, "big"))
                .isNotIn(layout("a", 3, "big"), layout("a", 2, "small"));
    }

    private Object layout(String node, int count, String model) {
        return SliceInfo.layout(List.of(converter.slice(local(
                node,
                count,
                i -> "attributes: {model: {string: " + model + "}, uuid: {string: " + node + i
                        + "}, parent: {string: GPU-0000000" + node + "-0000-0000-0000-000000000000}}"))));
    }
}
