package dev.stowage.simulator.internal.plugins.dynamicresources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.ClusterObjects;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.StoreKind;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.devices.DeviceConverter;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.devices.DeviceCase;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class DynamicResourcesTest {
    private static final String ONE_GPU = "requests: [" + Devices.request("r", "") + "]";

    private final CoreConverter core = new CoreConverter();
    private final DeviceConverter devices = new DeviceConverter();
    private final SchedulerPluginRunner runner = SchedulerPluginRunner.withDefaultPlugins();

    /** The nodes {@code node} and {@code other}, with two devices each; {@code other} also has a device plugin. */
    private DraSnapshot twoNodes() {
        return DraSnapshot.of(
                List.of(),
                Stream.of("node", "other")
                        .map(node -> devices.slice(Devices.local(node, 2, i -> "")))
                        .toList(),
                List.of(devices.deviceClass(Devices.deviceClass("gpu", "extendedResourceName: example.com/gpu"))));
    }

    private ClusterSnapshot cluster(StoreKind store, DraSnapshot dra) {
        ClusterSnapshot snapshot = new ClusterSnapshot(store);
        snapshot.setClusterState(
                List.of(node("node", ""), node("other", "example.com/gpu: 1")), ClusterObjects.EMPTY.withDra(dra));
        return snapshot;
    }

    private ClusterSnapshot cluster(DraSnapshot dra) {
        return cluster(StoreKind.DELTA, dra);
    }

    private NodeInfo node(String name, String resources) {
        return NodeInfo.of(core.node(Devices.parse(
                Node.class,
                "{metadata: {name: " + name + "}, status: {allocatable: {cpu: 4, pods: 300, " + resources + "}}}")));
    }

    private PodInfo pod(String name, String requests) {
        return core.pod(Devices.parse(
                Pod.class,
                "{metadata: {name: " + name + "}, spec: {containers: [{name: c, resources: {requests: {" + requests
                        + "}}}]}}"));
    }

    private PodInfo owning(String name, List<ResourceClaim> claims) {
        return pod(name, "")
                .withClaims(claims.stream()
                        .map(devices::claim)
                        .map(claim -> ClaimInfo.ownedBy(
                                ObjectKey.parse(name), claim.key().name(), claim.spec()))
                        .map(claim ->
                                new PodClaim(claim.key().name(), claim.key().name(), "template", claim))
                        .toList());
    }

    private PodInfo owning(String name, String spec) {
        return owning(name, List.of(Devices.claim(name + "-gpu", spec)));
    }

    private PodInfo using(String name, String claim) {
        return pod(name, "").withClaims(List.of(new PodClaim("gpu", claim, null, null)));
    }

    @Example
    void reserveUsesDevicesUpAndTheRefusalSaysWhoHasThem() {
        ClusterSnapshot snapshot = cluster(twoNodes());
        assertThat(Stream.of("a", "b"))
                .allMatch(name -> runner.schedulePod(snapshot, owning(name, ONE_GPU), "node")
                        .fits());
        SchedulingCycle cycle = runner.startCycle(snapshot, owning("c", ONE_GPU));
        Verdict verdict = cycle.filter(snapshot.nodeInfo("node"));
        assertThat(verdict.reasons()).containsExactly("cannot allocate all claims");
        assertThat(cycle.details(verdict, List.of(snapshot.nodeInfo("node"))))
                .singleElement()
                .asString()
                .startsWith("on node: claim c-gpu, request r: ")
                .endsWith("2 match, 0 free; 2 held by claims default/a-gpu, default/b-gpu");
    }

    @Example
    void aClaimThatIsAboutToBeFreedRulesOutNoNewNode() {
        ClusterSnapshot snapshot = cluster(twoNodes().withClaim(devices.claim(Devices.claim("shared", ONE_GPU))));
        runner.schedulePod(snapshot, using("first", "shared"), "node");
        ClaimInfo used = snapshot.objects().dra().claim(ObjectKey.parse("shared"));
        snapshot.update(objects ->
                objects.withDra(objects.dra().withClaim(used.deallocated().allocated(used.allocation()))));
        NodeInfo other = snapshot.nodeInfo("other");
        snapshot.addNodeInfo(NodeInfo.of(other.spec().plannedCopy("new", other.labels())));

        assertThat(runner.schedulePod(snapshot, using("second", "shared"), "other")
                        .outcome())
                .isEqualTo(Verdict.Outcome.REJECTED);
        assertThat(runner.schedulePod(snapshot, using("second", "shared"), "new")
                        .outcome())
                .isEqualTo(Verdict.Outcome.NOT_EVALUATED);
    }

    @Example
    void aSharedClaimPinsItsPodsToOneNodeUpToItsLimitOfConsumers() {
        ClusterSnapshot snapshot = cluster(twoNodes().withClaim(devices.claim(Devices.claim("shared", ONE_GPU))));
        runner.schedulePod(snapshot, using("first", "shared"), "node");
        assertThat(runner.schedulePod(snapshot, using("second", "shared"), "other")
                        .reasons())
                .containsExactly("resourceclaim not available on the node");
        assertThat(IntStream.range(1, 256))
                .allMatch(i -> runner.schedulePod(snapshot, using("pod-" + i, "shared"), "node")
                        .fits());
        assertThat(runner.schedulePod(snapshot, using("last", "shared"), "node").reasons())
                .containsExactly("resourceclaim in use");
    }

    @Example
    void anExtendedResourceComesFromDevicesOnlyWhereTheNodeDoesNotAdvertiseIt() {
        ClusterSnapshot snapshot = cluster(twoNodes());
        PodInfo pair = pod("pair", "example.com/gpu: 2");
        assertThat(runner.schedulePod(snapshot, pair, "other").reasons())
                .containsExactly("Insufficient example.com/gpu");
        assertThat(runner.schedulePod(snapshot, pair, "node").fits()).isTrue();
        assertThat(runner.schedulePod(snapshot, pod("implicit", "deviceclass.resource.kubernetes.io/gpu: 1"), "node")
                        .reasons())
                .containsExactly("cannot allocate all claims");
        runner.unschedulePod(snapshot, pair.key(), "node");
        assertThat(snapshot.objects().dra()).isEqualTo(twoNodes());
    }

    @Example
    void aMissingClaimOrClassRejectsUnlessTheInputHasNoneOfThatKind() {
        ClusterSnapshot snapshot = cluster(DraSnapshot.EMPTY);
        assertThat(runner.schedulePod(snapshot, using("p", "gone"), "node").reasons())
                .containsExactly("could not find ResourceClaim \"default/gone\"");
        assertThat(runner.schedulePod(snapshot, owning("p", ONE_GPU), "node").reasons())
                .containsExactly("request r: device class gpu does not exist");
        snapshot.update(objects -> objects.withUnknownKinds(List.of("ResourceClaim", "DeviceClass")));
        assertThat(runner.schedulePod(snapshot, using("p", "gone"), "node").missingKind())
                .contains("ResourceClaim");
        assertThat(runner.schedulePod(snapshot, owning("p", ONE_GPU), "node").missingKind())
                .contains("DeviceClass");
    }

    @Example
    void aBrokenSelectorIsAnErrorForItsPodAlone() {
        ClusterSnapshot snapshot = cluster(twoNodes());
        PodInfo broken = owning("broken", "requests: [" + Devices.request("r", Devices.selector("device.")) + "]");
        assertThat(runner.schedulePod(snapshot, broken, "node").outcome()).isEqualTo(Verdict.Outcome.ERROR);
        assertThat(runner.schedulePod(snapshot, owning("sound", ONE_GPU), "node")
                        .fits())
                .isTrue();
    }

    @Example
    void podsWhoseOwnClaimsDifferOnlyInNameHaveOneSignature() {
        ClusterSnapshot snapshot = cluster(twoNodes().withClaim(devices.claim(Devices.claim("shared", ONE_GPU))));
        Function<PodInfo, Object> signature = pod -> new DynamicResources().signature(pod, snapshot);
        assertThat(signature.apply(owning("a", ONE_GPU)))
                .isEqualTo(signature.apply(owning("b", ONE_GPU)))
                .isNotIn(signature.apply(owning("c", "")), signature.apply(using("d", "shared")));
    }

    @Example
    void switchedOffItIgnoresClaims() {
        assertThat(runner.schedulePod(cluster(DraSnapshot.DISABLED), using("p", "gone"), "node")
                        .fits())
                .isTrue();
    }

    @Provide
    Arbitrary<DeviceCase> cases() {
        return DeviceCase.cases();
    }

    @Property(seed = "6", tries = 60)
    void revertAndUnscheduleBothRestoreEveryClaim(@ForAll("cases") DeviceCase random, @ForAll StoreKind store) {
        ClusterSnapshot snapshot = cluster(store, twoNodes().withSlice(devices.slice(random.slice())));
        for (int i = 0; i < random.claimsByPod().size(); i++) {
            PodInfo pod = owning("pod-" + i, random.claimsByPod().get(i));
            ClusterObjects before = snapshot.objects();
            boolean fits = snapshot.tryOut(() -> runner.schedulePod(snapshot, pod, "node"))
                    .fits();
            assertThat(snapshot.objects()).isEqualTo(before);
            if (fits) {
                runner.schedulePod(snapshot, pod, "node");
                assertThat(pod.claims())
                        .allMatch(entry ->
                                snapshot.objects().dra().claim(pod.key(), entry).isReservedFor(pod.key()));
                runner.unschedulePod(snapshot, pod.key(), "node");
                assertThat(snapshot.objects()).isEqualTo(before);
                runner.schedulePod(snapshot, pod, "node");
            }
        }
    }

    @Property(seed = "7", tries = 30)
    void theSwitchChangesNothingForPodsWithoutClaims(@ForAll long seed) {
        ClusterSnapshot on = cluster(twoNodes().withClass(devices.deviceClass(Devices.deviceClass("gpu", ""))));
        ClusterSnapshot off = cluster(DraSnapshot.DISABLED);
        SplittableRandom random = new SplittableRandom(seed);
        for (int i = 0; i < 10; i++) {
            PodInfo pod = pod("pod-" + i, "cpu: " + random.nextInt(3) + ", example.com/gpu: " + random.nextInt(2));
            String node = random.nextBoolean() ? "node" : "other";
            assertThat(runner.schedulePod(on, pod, node))
                    .hasToString(runner.schedulePod(off, pod, node).toString());
        }
    }
}
