package dev.stowage.snapshot.internal.convert.devices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.snapshot.devices.Allocation;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.devices.PoolId;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceConverterTest {
    private final DeviceConverter converter = new DeviceConverter();

    private ClaimSpec spec(String requestFields) {
        return converter
                .claim(Devices.claim("c", "requests: [" + Devices.request("r", requestFields) + "]"))
                .spec();
    }

    @Test
    void claimsThatDifferOnlyInDefaultsShareOneSpec() {
        assertThat(spec(""))
                .isSameAs(spec("allocationMode: ExactCount, count: 1, selectors: [], tolerations: null, capacity: {}"))
                .isNotEqualTo(spec("count: 2"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "spec: null",
                "spec: {}",
                "spec: {devices: null, spec: null, selectors: null}, status: null",
                "spec: {devices: {requests: [null], constraints: null}, selectors: [null], spec: {}}, status: {reservedFor: null}"
            })
    void missingAndNullFieldsMeanNothing(String fields) {
        String yaml = "{metadata: {name: x}, " + fields + "}";
        assertThat(converter
                        .claim(Devices.parse(ResourceClaim.class, yaml))
                        .spec()
                        .requests())
                .isEmpty();
        assertThat(converter
                        .template(Devices.parse(ResourceClaimTemplate.class, yaml))
                        .requests())
                .isEmpty();
        assertThat(converter.deviceClass(Devices.parse(DeviceClass.class, yaml)).selectors())
                .isEmpty();
    }

    @Test
    void aTemplatesSliceNeedsOnlyADriver() {
        SliceInfo slice = converter.slice(Devices.parse(
                ResourceSlice.class,
                "{spec: {driver: d, devices: [null, {name: a, attributes: {x: null, y: {}}, capacity: null}]}}"));
        assertThat(slice.deviceCount()).isOne();
        assertThat(slice.nodeName()).isNull();
    }

    @Test
    void aClaimKeepsItsOwnerAllocationAndConsumers() {
        ClaimInfo claim = converter.claim(Devices.parse(ResourceClaim.class, """
                metadata: {name: c, namespace: ml, ownerReferences: [{kind: Pod, name: p, controller: true}]}
                status:
                  reservedFor: [{resource: pods, name: p}, {resource: jobs, name: j}]
                  allocation:
                    devices: {results: [{request: r, driver: d, pool: p, device: a, shareID: s, consumedCapacity: {memory: 1Gi}}]}
                """));
        assertThat(claim.isOwnedBy(ObjectKey.parse("ml/p"))).isTrue();
        assertThat(claim.consumers()).containsExactly("jobs/j", "p");
        assertThat(claim.allocation().results())
                .containsExactly(new Allocation.Result(
                        "r",
                        new PoolId("d", "p"),
                        "a",
                        Allocation.Access.SHARED,
                        new TreeMap<>(Map.of("memory", Quantity.parse("1Gi"))),
                        List.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            requests: [{name: r}]                                                       | requests[0]: needs either exactly or firstAvailable
            requests: [{name: r, exactly: {}}]                                          | requests[0].exactly.deviceClassName: is required
            requests: [{name: r, exactly: {deviceClassName: g, count: -1}}]             | requests[0].exactly.count: -1 is negative
            requests: [{name: r, exactly: {deviceClassName: g, allocationMode: Some}}]  | requests[0].exactly.allocationMode: "Some" is not one of
            constraints: [{requests: [r]}]                                              | constraints[0]: needs either matchAttribute
            """)
    void aClaimThatTheApiServerWouldRefuseNamesTheField(String fields, String message) {
        assertThatThrownBy(() -> converter.claim(Devices.claim("c", fields)))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("spec.devices." + message);
    }
}
