package dev.stowage.dra;

import static dev.stowage.dra.Rig.wanting;
import static dev.stowage.testdata.devices.Devices.devices;
import static dev.stowage.testdata.devices.Devices.local;
import static dev.stowage.testdata.devices.Devices.request;
import static dev.stowage.testdata.devices.Devices.selector;
import static dev.stowage.testdata.devices.Devices.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.dra.internal.DeviceUse;
import dev.stowage.snapshot.devices.Allocation;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceConfig;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.TaintRule;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.testdata.devices.Devices;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeviceAllocatorTest {
    private static final String INDEX = "device.attributes['gpu.example.com'].index";

    /** Devices with an index, in two NUMA zones. */
    private static Rig gpus(int count) {
        return new Rig(
                local("node", count, i -> "attributes: {index: {int: " + i + "}, numa: {int: " + i * 2 / count + "}}"));
    }

    /** Cards of four slots, each of which can be used whole or in quarters. */
    private static Rig partitioned(int cards) {
        String sets = IntStream.range(0, cards)
                .mapToObj(card -> "{name: card-" + card + ", counters: {slots: {value: 4}}}")
                .toList()
                .toString();
        String pool = "nodeName: node, pool: {name: p, resourceSliceCount: 2}, ";
        return new Rig(
                slice("counters", pool + "sharedCounters: " + sets),
                slice(
                        "devices",
                        pool + "devices: "
                                + devices(
                                        5 * cards,
                                        i -> "attributes: {whole: {bool: " + (i % 5 == 0) + "}}, "
                                                + "consumesCounters: [{counterSet: card-" + i / 5
                                                + ", counters: {slots: {value: " + (i % 5 == 0 ? 4 : 1) + "}}}]")));
    }

    @Test
    void aRequestThatNamesOnlyItsClassGetsOneDevice() {
        assertThat(gpus(2).devices(wanting(""))).containsExactly("gpu-0");
    }

    @Test
    void aClaimWithoutRequestsIsAllocatedAnywhereWithNoDevices() {
        assertThat(new Rig().allocation("")).isEqualTo(new Allocation(List.of(), List.of(), null));
    }

    @Test
    void aRefusalCountsDevicesAndNamesTheirHolders() {
        Rig rig = gpus(4);
        rig.allocate(wanting("count: 3"));
        assertThat(rig.refusal(wanting("count: 2")))
                .containsExactly(
                        "claim default/c1, request r: needs 2 devices of class gpu; 4 match, 1 free; 3 held by claim default/c0");
    }

    @Test
    void aRefusalQuotesTheSelectorThatNothingPasses() {
        assertThat(gpus(2).refusal(wanting(selector(INDEX + " > 5"))).get(0))
                .endsWith("the node has 2, none matching `" + INDEX + " > 5`");
    }

    @Test
    void anEarlierClaimGivesWayToALaterOne() {
        Rig rig = gpus(2);
        rig.allocate(wanting(""), wanting(selector(INDEX + " == 0")));
        assertThat(rig.dra.claims())
                .map(claim -> claim.allocation().results().get(0).device())
                .containsExactly("gpu-1", "gpu-0");
    }

    @Test
    void allNeedsEveryMatchingDeviceAndAtLeastOne() {
        Rig rig = gpus(3);
        assertThat(rig.devices(wanting("allocationMode: All, " + selector(INDEX + " > 0"))))
                .containsExactly("gpu-1", "gpu-2");
        assertThat(rig.refusal(wanting("allocationMode: All")).get(0))
                .contains("needs all matching devices", "3 match, 1 free");
        assertThat(new Rig().refusal(wanting("allocationMode: All")).get(0)).endsWith("the node has no devices");
    }

    @Test
    void theFirstAlternativeThatWorksWinsAndOnlyItsConfigurationIsKept() {
        Allocation allocation = gpus(2).withClass("gpu", "config: [{opaque: {driver: d, parameters: {from: class}}}]")
                .allocation("""
                requests: [{name: r, firstAvailable: [{name: many, deviceClassName: gpu, count: 3},
                  {name: two, deviceClassName: gpu, count: 2}, {name: one, deviceClassName: gpu}]}],
                config: [{requests: [r/many], opaque: {driver: d, parameters: {from: many}}},
                  {requests: [r/two], opaque: {driver: d, parameters: {from: two}}}]""");
        assertThat(allocation.results()).map(Allocation.Result::request).containsExactly("r/two", "r/two");
        assertThat(allocation.config())
                .containsExactly(
                        new DeviceConfig(DeviceConfig.Source.CLASS, List.of("r/two"), "d", "{\"from\":\"class\"}"),
                        new DeviceConfig(DeviceConfig.Source.CLAIM, List.of("r/two"), "d", "{\"from\":\"two\"}"));
    }

    @Test
    void matchAttributeKeepsDevicesTogetherAndIsNamedWhenItCannot() {
        Rig rig = gpus(4);
        String together = ", constraints: [{matchAttribute: gpu.example.com/numa}]";
        rig.allocate(wanting(""));
        assertThat(rig.refusal(wanting("count: 3") + together))
                .containsExactly("claim default/c1: enough devices are free, but not with "
                        + "matchAttribute gpu.example.com/numa; the free ones are 1 with numa=0, 2 with numa=1");
        assertThat(rig.devices(wanting("count: 2") + together)).containsExactly("gpu-2", "gpu-3");
    }

    @Test
    void distinctAttributeKeepsDevicesApart() {
        assertThat(gpus(4).devices(wanting("count: 2") + ", constraints: [{distinctAttribute: gpu.example.com/numa}]"))
                .containsExactly("gpu-0", "gpu-2");
    }

    @Test
    void until137ADeviceIsComparedOnlyWithTheLatestOfItsOwnRequest() {
        Rig rig = new Rig(local("node", 3, i -> "attributes: {numa: {int: " + i % 2 + "}}"));
        String three = wanting("count: 3") + ", constraints: [{distinctAttribute: gpu.example.com/numa}]";

        assertThat(rig.in("1.37").refusal(three).get(0)).contains("distinctAttribute");
        assertThat(rig.in("1.36").devices(three)).hasSize(3);
    }

    @Test
    void until1363ATaintedPartitionKeepsItsCountersAndTheRefusalSaysSo() {
        String uses = "consumesCounters: [{counterSet: card, counters: {slots: {value: 1}}}]";
        Rig rig = new Rig(slice(
                "s",
                "nodeName: node, sharedCounters: [{name: card, counters: {slots: {value: 1}}}], devices: "
                        + devices(2, i -> uses + (i == 0 ? ", taints: [{key: worn, effect: NoSchedule}]" : ""))));
        assertThat(rig.in("1.36.2").refusal(wanting("")).get(0)).contains("the scheduler misses them");
        assertThat(rig.in("1.36.3").devices(wanting(""))).containsExactly("gpu-1");
    }

    @Test
    void before136DevicesHaveNoTaintsCountersOrSharing() {
        String fields = "consumesCounters: [{counterSet: card, counters: {slots: {value: 1}}}],"
                + " taints: [{key: worn, effect: NoSchedule}], allowMultipleAllocations: true";
        Rig rig = new Rig(slice(
                        "s",
                        "nodeName: node, sharedCounters: [{name: card, counters: {slots: {value: 1}}}], devices: "
                                + devices(2, i -> fields)))
                .in("1.35");

        assertThat(rig.devices(wanting("count: 2"))).containsExactly("gpu-0", "gpu-1");
        assertThat(rig.refusal(wanting("")).get(0)).contains("2 held by claim");
    }

    @Test
    void from137ATaintRuleTaintsTheDevicesThatItSelects() {
        Rig rig = gpus(2);
        rig.dra = rig.dra.withTaintRule(
                new TaintRule("worn", "gpu.example.com", null, "gpu-0", new Taint("worn", "", Taint.NO_SCHEDULE)));

        assertThat(rig.in("1.37").devices(wanting(""))).containsExactly("gpu-1");
        assertThat(rig.in("1.36").devices(wanting(""))).containsExactly("gpu-0");
    }

    @Test
    void adminAccessSeesUsedDevicesAndTakesNoneAway() {
        Rig rig = gpus(2);
        rig.allocate(wanting(""));
        assertThat(rig.devices(wanting("allocationMode: All, adminAccess: true")))
                .containsExactly("gpu-0", "gpu-1");
        assertThat(rig.devices(wanting(""))).containsExactly("gpu-1");
    }

    @Test
    void olderGenerationsAndIncompletePoolsGiveNoDevices() {
        Rig rig = new Rig(
                slice("old", "nodeName: node, pool: {name: p, generation: 1}, devices: [{name: a}]"),
                slice(
                        "new",
                        "nodeName: node, pool: {name: p, generation: 2, resourceSliceCount: 2}, devices: [{name: b}]"));
        assertThat(rig.refusal(wanting("")))
                .contains("pool gpu.example.com/p gives no devices: generation 2 has 1 slice and should have 2");
        assertThat(rig.failure(wanting("allocationMode: All"))).endsWith("is currently being updated");
    }

    @Test
    void anInvalidPoolChangesTheReason() {
        Rig rig = new Rig(slice("s", "nodeName: node, pool: {name: p}, devices: [{name: a}, {name: a}]"));
        AllocationOutcome.Unavailable refusal = (AllocationOutcome.Unavailable) rig.allocate(wanting(""));
        assertThat(refusal.reason()).isEqualTo("invalid resource pools were encountered");
        assertThat(refusal.details().get())
                .contains("pool gpu.example.com/p gives no devices: two devices are named a");
    }

    @Test
    void anAllocationIsUsableWhereAllItsDevicesAre() {
        Rig rig = new Rig(slice("s", """
                perDeviceNodeSelection: true, pool: {name: p}, devices: [{name: elsewhere, nodeName: other},
                  {name: anywhere, allNodes: true},
                  {name: rack, nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [a]}]}]}},
                  {name: binding, allNodes: true, bindsToNode: true}]"""));
        assertThat(rig.allocation(wanting("")).nodes()).isNull();
        assertThat(rig.allocation(wanting("")).nodes()).hasToString("rack=a");
        assertThat(rig.allocation(wanting("")).nodes()).isEqualTo(NodeSelector.ofName("node"));
        assertThat(rig.refusal(wanting("")).get(0)).contains("3 match, 0 free");
    }

    @Test
    void aNodeThatReachedNoFreeDeviceIsJudgedAfreshWithOtherLabelsOrAfterARelease() {
        Rig rig = new Rig(slice("s", """
                nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [a]}]}]},
                pool: {name: p}, devices: [{name: only}]"""));
        List<ClaimInfo> claims =
                rig.claims(new ObjectKey("default", "pod"), List.of(Devices.claim("mine", wanting(""))));
        DraSnapshot free = rig.dra;

        assertThat(rig.allocator.allocate(free, "node", Labels.NONE, claims))
                .isInstanceOf(AllocationOutcome.Unavailable.class);
        assertThat(rig.allocate(claims)).isInstanceOf(AllocationOutcome.Allocated.class);
        assertThat(rig.allocate(claims)).isInstanceOf(AllocationOutcome.Unavailable.class);
        assertThat(rig.allocator.allocate(free, "node", Rig.RACK, claims))
                .isInstanceOf(AllocationOutcome.Allocated.class);
    }

    @Test
    void poolsWithBindingConditionsComeLast() {
        Rig rig = new Rig(
                slice("a", "allNodes: true, pool: {name: a}, devices: [{name: slow, bindingConditions: [attached]}]"),
                slice("b", "allNodes: true, pool: {name: b}, devices: [{name: ready}]"));
        assertThat(rig.allocation(wanting("count: 2")).results())
                .map(Allocation.Result::bindingConditions)
                .containsExactly(List.of(), List.of("attached"));
    }

    @Test
    void aTaintKeepsAwayRequestsThatDoNotTolerateIt() {
        Rig rig = new Rig(
                local("node", 2, i -> "taints: [{key: worn, effect: " + (i == 0 ? "NoSchedule" : "None") + "}]"));
        assertThat(rig.refusal(wanting("count: 2")).get(0)).endsWith("2 match, 1 free; 1 tainted worn:NoSchedule");
        assertThat(rig.devices(wanting("count: 2, tolerations: [{key: worn, operator: Exists}]")))
                .hasSize(2);
    }

    @Test
    void aPartitionTakesItsCardAway() {
        Rig rig = partitioned(1);
        assertThat(rig.devices(wanting(selector("!device.attributes['gpu.example.com'].whole"))))
                .containsExactly("gpu-1");
        assertThat(rig.refusal(wanting(selector("device.attributes['gpu.example.com'].whole")))
                        .get(0))
                .endsWith("1 matches, 0 free; 1 short of counters used by claim default/c0");
        assertThat(DeviceUse.on(rig.dra, "node")).containsExactly(new DeviceUse(Devices.DRIVER, 2, 5));
    }

    @Test
    void sharesAreRoundedUpByThePolicyAndRunOut() {
        Rig rig = new Rig(
                local(
                        "node",
                        1,
                        i -> "allowMultipleAllocations: true, "
                                + "capacity: {memory: {value: 10Gi, requestPolicy: {default: 1Gi, validRange: {min: 1Gi, max: 7Gi, step: 2Gi}}}}"));
        assertThat(rig.refusal(wanting("capacity: {requests: {memory: 8Gi}}")).get(0))
                .endsWith("1 cannot give 8Gi of memory");
        assertThat(rig.allocation(wanting("capacity: {requests: {memory: 6Gi}}"))
                        .results()
                        .get(0)
                        .consumedCapacity())
                .containsEntry("memory", Quantity.parse("7Gi"));
        assertThat(rig.allocation(wanting("")).results().get(0).consumedCapacity())
                .containsEntry("memory", Quantity.parse("1Gi"));
        assertThat(rig.refusal(wanting("capacity: {requests: {memory: 2Gi}}")).get(0))
                .endsWith("1 with too little capacity left by claims default/c0, default/c1");
    }

    @Test
    void aClaimHoldsAtMost32Devices() {
        assertThat(gpus(40).failure(wanting("count: 33")))
                .endsWith("number of requested devices 33 exceeds the claim limit of 32");
        assertThat(
                        gpus(40).devices(
                                        "requests: [{name: r, firstAvailable: [{name: a, deviceClassName: gpu, count: 33}, {name: b, deviceClassName: gpu}]}]"))
                .hasSize(1);
    }

    @Test
    void thirtyTwoDevicesAskedOf31FailWithoutASearch() {
        Rig rig = gpus(31);
        rig.allocator = new DeviceAllocator(1);
        assertThat(rig.refusal(wanting("count: 32")).get(0))
                .endsWith("needs 32 devices of class gpu; 31 match, 31 free");
    }

    @Test
    void countingEndsSearchesWithMillionsOfCombinations() {
        Rig rig = gpus(31);
        rig.allocator = new DeviceAllocator(5_000);
        assertThat(rig.refusal(
                        wanting("count: 16") + ", constraints: [{distinctAttribute: gpu.example.com/index}]",
                        wanting("count: 16")))
                .containsExactly(
                        "the 2 requests of claim default/c0, claim default/c1 together need 32 devices; 31 that match are free");
        Rig cards = partitioned(8);
        cards.allocator = new DeviceAllocator(50_000);
        assertThat(cards.refusal("requests: [" + request("small", "count: 21") + ", "
                                + request(
                                        "large", "count: 3, " + selector("device.attributes['gpu.example.com'].whole"))
                                + "]")
                        .get(0))
                .endsWith("they are partitions that draw on the same counters");
    }

    @Test
    void aSearchThatRunsOutOfStepsIsUndecided() {
        Rig rig = gpus(8);
        rig.allocator = new DeviceAllocator(3);
        assertThat(rig.allocate(wanting("count: 8"))).isInstanceOf(AllocationOutcome.Undecided.class);
    }

    @Test
    void aSelectorThatFailsIsAnErrorOnlyIfTheSearchReachesThatDevice() {
        Rig rig = new Rig(local("node", 2, i -> i == 0 ? "attributes: {index: {int: 0}}" : ""));
        assertThat(rig.failure(wanting("count: 3, " + selector(INDEX + " == 0"))))
                .startsWith("claim default/c0, request r: CEL runtime error: ")
                .endsWith("in selector `" + INDEX + " == 0`");
        assertThat(rig.devices(wanting(selector(INDEX + " == 0")))).containsExactly("gpu-0");
    }
}
