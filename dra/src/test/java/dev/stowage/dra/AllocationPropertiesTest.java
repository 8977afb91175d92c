package dev.stowage.dra;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.dra.internal.ClaimSolver;
import dev.stowage.dra.internal.DeviceDimension;
import dev.stowage.dra.internal.DeviceDimensions;
import dev.stowage.dra.internal.NodeDevices;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.testdata.devices.DeviceCase;
import dev.stowage.testdata.devices.Devices;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;

class AllocationPropertiesTest {
    private final Map<Class<?>, Integer> outcomes = new HashMap<>();

    @Provide
    Arbitrary<DeviceCase> cases() {
        return DeviceCase.cases();
    }

    private static ObjectKey pod(int index) {
        return new ObjectKey("default", "pod-" + index);
    }

    private static List<PodClaim> entries(List<ClaimInfo> claims) {
        return claims.stream()
                .map(claim -> new PodClaim(claim.key().name(), claim.key().name(), "template", claim))
                .toList();
    }

    @Property(seed = "3", tries = 600)
    void theAllocatorFindsASolutionExactlyWhenBruteForceDoesAndNeverOverAllocates(@ForAll("cases") DeviceCase random) {
        compareWithBruteForce(random, "1.37", false);
    }

    @Property(seed = "3", tries = 600)
    void anOlderAllocatorDepartsFromBruteForceOnlyByItsFaults(@ForAll("cases") DeviceCase random) {
        compareWithBruteForce(random, "1.36.2", true);
    }

    private void compareWithBruteForce(DeviceCase random, String version, boolean faulty) {
        Rig rig = new Rig(random.slice()).in(version);
        for (int i = 0; i < random.claimsByPod().size(); i++) {
            List<ClaimInfo> claims = rig.claims(pod(i), random.claimsByPod().get(i));
            BruteForce judge = new BruteForce(rig.dra, claims);
            AllocationOutcome outcome = rig.allocate(claims);
            outcomes.merge(outcome.getClass(), 1, Integer::sum);
            if (outcome instanceof AllocationOutcome.Allocated allocated) {
                assertThat(judge.accepts(allocated.allocations()) || (faulty && judge.hasPartlyEnforcedConstraint()))
                        .as("pod %d got %s", i, allocated)
                        .isTrue();
                assertThat(new BruteForce(rig.dra, List.of()).isOverAllocated()).isFalse();
            } else if (outcome instanceof AllocationOutcome.Unavailable refusal) {
                List<String> details = refusal.details().get();
                assertThat(details).isNotEmpty();
                if (!faulty || judge.isFreeOfQuirks()) {
                    assertThat(judge.hasSolution())
                            .as("pod %d has a solution", i)
                            .isFalse();
                } else if (!judge.hasPartlyEnforcedConstraint()) {
                    assertThat(details.get(0).contains("the scheduler misses them"))
                            .as("pod %d: %s", i, details)
                            .isEqualTo(judge.hasSolution());
                }
            } else {
                // In Kubernetes, All under a constraint that it breaks is an error.
                assertThat(((AllocationOutcome.Failed) outcome).message())
                        .endsWith("constraint would not be satisfied");
            }
        }
    }

    @AfterProperty
    void bothAnswersWereCommon() {
        if (!outcomes.isEmpty()) {
            assertThat(outcomes.get(AllocationOutcome.Allocated.class)).isGreaterThan(500);
            assertThat(outcomes.get(AllocationOutcome.Unavailable.class)).isGreaterThan(500);
        }
    }

    @Property(seed = "4", tries = 150)
    void aPodThatLeavesTakesAllThatItBrought(@ForAll("cases") DeviceCase random) {
        Rig rig = new Rig(random.slice());
        for (int i = 0; i < random.claimsByPod().size(); i++) {
            DraSnapshot before = rig.dra;
            List<ClaimInfo> claims = rig.claims(pod(i), random.claimsByPod().get(i));
            rig.allocate(claims);
            assertThat(rig.dra.withPod(pod(i), entries(claims)).withoutPod(pod(i), entries(claims)))
                    .isEqualTo(before);
            assertThat(DraSnapshot.of(rig.dra.claims(), rig.dra.slicesOn(DeviceCase.NODE), rig.dra.deviceClasses()))
                    .isEqualTo(rig.dra);
        }
    }

    @Property(seed = "5", tries = 400)
    void podsThatFitTogetherStayWithinEveryDimension(@ForAll("cases") DeviceCase random) {
        Rig rig = new Rig(random.slice());
        List<List<ClaimInfo>> pods = IntStream.range(0, random.claimsByPod().size())
                .mapToObj(i -> rig.claims(pod(i), random.claimsByPod().get(i)))
                .toList();
        List<DeviceDimension> dimensions = dimensions(rig, pods);
        int[] placed = IntStream.range(0, pods.size())
                .filter(i -> rig.allocate(pods.get(i)) instanceof AllocationOutcome.Allocated)
                .toArray();
        for (DeviceDimension dimension : dimensions) {
            assertThat(IntStream.of(placed)
                            .mapToLong(i -> dimension.demands()[i])
                            .sum())
                    .as("%s", dimension)
                    .isLessThanOrEqualTo(dimension.capacity());
        }
    }

    @Example
    void dimensionsCountDevicesTheirScarceSubsetsAndSharedCapacity() {
        Rig rig = new Rig(Devices.local(
                "node",
                9,
                i -> "attributes: {size: {int: " + (i == 8 ? 0 : (i < 2 ? 2 : 1)) + "}}"
                        + (i == 8 ? ", allowMultipleAllocations: true, capacity: {bandwidth: {value: 10}}" : "")));
        List<String> requests = List.of(
                "count: 3, " + Devices.selector(DeviceCase.SIZE_AT_LEAST + 1),
                Devices.selector(DeviceCase.SIZE_AT_LEAST + 2),
                "capacity: {requests: {bandwidth: 2500m}}",
                "adminAccess: true");
        List<List<ClaimInfo>> pods = IntStream.range(0, requests.size())
                .mapToObj(i -> rig.claims(pod(i), List.of(Devices.claim("c" + i, Rig.wanting(requests.get(i))))))
                .toList();
        assertThat(dimensions(rig, pods))
                .map(DeviceDimension::toString)
                .containsExactly(
                        "gpu.example.com 8 [3, 1, 0, 0]",
                        "gpu.example.com (subset 1) 2 [0, 1, 0, 0]",
                        "gpu.example.com/bandwidth 10000 [0, 0, 2500, 0]");
    }

    private static List<DeviceDimension> dimensions(Rig rig, List<List<ClaimInfo>> pods) {
        return new ClaimSolver(1)
                .dimensions(
                        new NodeDevices(rig.dra, DeviceCase.NODE, Rig.RACK),
                        IntStream.range(0, pods.size())
                                .mapToObj(
                                        i -> new DeviceDimensions.Demand(pod(i), entries(pods.get(i)), new TreeMap<>()))
                                .toList());
    }
}
