package dev.stowage.testdata.devices;

import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/**
 * A small random node, with the claims of a few pods. It has partitions, shared devices, taints, alternatives and
 * constraints, and is small enough for brute force. Claims name the class {@code gpu}.
 *
 * @param seed makes the same case again
 */
public record DeviceCase(long seed, ResourceSlice slice, List<List<ResourceClaim>> claimsByPod) {
    public static final String NODE = "node";

    /** Every selector is this with a number after it, so that a checker needs no CEL. */
    public static final String SIZE_AT_LEAST = "device.attributes['" + Devices.DRIVER + "'].size >= ";

    public static Arbitrary<DeviceCase> cases() {
        return Arbitraries.longs().withoutEdgeCases().map(DeviceCase::of);
    }

    public static DeviceCase of(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int variety = random.nextInt(4);
        ResourceSlice slice = Devices.slice(
                NODE,
                "nodeName: " + NODE + ", pool: {name: pool}, sharedCounters: ["
                        + "{name: set-0, counters: {slots: {value: 4}}}, {name: set-1, counters: {slots: {value: 3}}}], devices: "
                        + Devices.devices(random.nextInt(3, 9), index -> device(random, variety)));
        List<List<ResourceClaim>> pods = IntStream.range(0, 5)
                .mapToObj(pod -> IntStream.range(0, random.nextInt(1, 3))
                        .mapToObj(claim -> Devices.claim("claim-" + pod + "-" + claim, claim(random)))
                        .toList())
                .toList();
        return new DeviceCase(seed, slice, pods);
    }

    private static String device(SplittableRandom random, int variety) {
        return "attributes: {size: {int: " + random.nextInt(3) + "}"
                + (random.nextInt(9) == 0 ? "" : ", numa: {int: " + random.nextInt(3) + "}")
                + "}, capacity: {memory: {value: " + 4 * random.nextInt(1, 3) + "}}"
                + (variety % 2 == 1 && random.nextBoolean()
                        ? ", consumesCounters: [{counterSet: set-" + random.nextInt(2) + ", counters: {slots: {value: "
                                + random.nextInt(1, 4) + "}}}]"
                        : "")
                + (variety >= 2 ? oneIn(random, 3, ", allowMultipleAllocations: true") : "")
                + oneIn(random, 10, ", taints: [{key: worn, effect: NoSchedule}]");
    }

    private static String claim(SplittableRandom random) {
        List<String> requests = IntStream.range(0, random.nextInt(1, 3))
                .mapToObj(i -> request(random, "r" + i))
                .toList();
        String scope = oneIn(random, 3, ", requests: [r0]");
        String constraint = switch (random.nextInt(5)) {
            case 0 -> "{matchAttribute: " + Devices.DRIVER + "/numa" + scope + "}";
            case 1 -> "{distinctAttribute: " + Devices.DRIVER + "/numa" + scope + "}";
            default -> "";
        };
        return "requests: " + requests + ", constraints: [" + constraint + "]";
    }

    private static String request(SplittableRandom random, String name) {
        if (random.nextInt(4) == 0) {
            return "{name: " + name + ", firstAvailable: [{name: first, deviceClassName: gpu, " + fields(random)
                    + "}, {name: second, deviceClassName: gpu, " + fields(random) + "}]}";
        }
        return Devices.request(name, fields(random) + oneIn(random, 15, ", adminAccess: true"));
    }

    private static String fields(SplittableRandom random) {
        return (random.nextInt(15) == 0 ? "allocationMode: All" : "count: " + Math.max(1, random.nextInt(-2, 4)))
                + oneIn(random, 3, ", " + Devices.selector(SIZE_AT_LEAST + random.nextInt(1, 3)))
                + oneIn(random, 2, ", capacity: {requests: {memory: " + random.nextInt(1, 6) + "}}")
                + oneIn(random, 3, ", tolerations: [{key: worn, operator: Exists}]");
    }

    private static String oneIn(SplittableRandom random, int odds, String text) {
        return random.nextInt(odds) == 0 ? text : "";
    }

    @Override
    public String toString() {
        return "DeviceCase.of(" + seed + "L)";
    }
}
