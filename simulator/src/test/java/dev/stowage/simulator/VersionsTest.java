package dev.stowage.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.loop.Placement;
import dev.stowage.simulator.loop.PodScheduler;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.testdata.TestFiles;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class VersionsTest {
    private static final String FITS = "";
    private static final String GPU = """
            {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}
            ---
            {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: c}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu}}]}}}
            ---
            {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: s, %s},
             spec: {driver: gpu.example.com, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 1}, devices: [{name: d, %s}]}}""";
    private static final String CLAIMING =
            pod("p", "containers: [{name: c}], resourceClaims: [{name: g, resourceClaimName: c}]");

    private static String node(String name, String more) {
        return "{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %1$s}}, status: {allocatable: {cpu: 8, memory: 8Gi, pods: 9}, %s}}"
                .formatted(name, more);
    }

    private static String pod(String metadata, String spec) {
        return "{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {%s}}".formatted(metadata, spec);
    }

    private static String requesting(String requests) {
        return "containers: [{name: c, resources: {requests: {" + requests + "}}}]";
    }

    private static Cluster kubelets(String... versions) {
        StringBuilder nodes = new StringBuilder();
        for (int i = 0; i < versions.length; i++) {
            nodes.append("---\n" + node("n" + i, "nodeInfo: {kubeletVersion: '" + versions[i] + "'}") + "\n");
        }
        return Cluster.read(List.of(TestFiles.containing(nodes.toString())));
    }

    private static Placement place(String version, String... documents) {
        Cluster cluster = Cluster.loader()
                .withKubernetesVersion(KubernetesVersion.parse(version))
                .read(
                        List.of(TestFiles.containing("---\n" + String.join("\n---\n", documents))),
                        InputStream.nullInputStream());
        return new PodScheduler(SchedulerConfiguration.defaults(), Siblings.byLabels())
                .schedule(cluster.snapshot(), cluster.pendingPods().get(0));
    }

    private static void assertChanges(String older, String before, String newer, String after, String... documents) {
        assertThat(String.join(", ", place(older, documents).verdict().reasons()))
                .isEqualTo(before);
        assertThat(String.join(", ", place(newer, documents).verdict().reasons()))
                .isEqualTo(after);
    }

    private static void assertMoves(String older, String before, String newer, String after, String... documents) {
        assertThat(place(older, documents).node()).contains(before);
        assertThat(place(newer, documents).node()).contains(after);
    }

    @Test
    void theVersionIsTheNewestKubeletsOrElseTheNewestKnown() {
        assertThat(kubelets("v1.33.9", "v1.34.3-eks-113cf36", "virtual").version())
                .hasToString("1.34.3");
        assertThat(kubelets("v1.34.3").warnings()).isEmpty();
        assertThat(kubelets("").version()).isEqualTo(KubernetesVersion.NEWEST);
    }

    @Test
    void anUnknownVersionGetsAWarningAndOtherTextIsRefused() {
        assertThat(kubelets("v1.99.0").warnings()).singleElement().asString().contains("1.99.0 is newer");
        assertThatThrownBy(() -> KubernetesVersion.parse("latest"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("such as 1.34");
    }

    @Test
    void podLevelResourcesCountFrom134OrIfAStoredPodHasThem() {
        String spec = "containers: [{name: c}], resources: {requests: {cpu: 9}}";
        assertChanges("1.33", FITS, "1.34", "Insufficient cpu", node("a", ""), pod("p", spec));
        assertChanges("1.33", FITS, "1.34", "Insufficient cpu", node("a", ""), pod("p, uid: p", spec));
        assertThat(place("1.33", node("a", ""), pod("p, uid: p, resourceVersion: '7'", spec))
                        .node())
                .isEmpty();
    }

    @Test
    void aSidecarsHostPortCountsFrom134() {
        String spec =
                "containers: [{name: c}], initContainers: [{name: s, restartPolicy: Always, ports: [{containerPort: 1, hostPort: 80}]}]";
        assertChanges(
                "1.33",
                FITS,
                "1.34",
                "node(s) didn't have free ports for the requested pod ports",
                node("a", ""),
                pod("held, uid: h", spec + ", nodeName: a"),
                pod("p", spec));
    }

    @Test
    void theTaintIsNamedUntil1342() {
        assertChanges(
                "1.34.1",
                "node(s) had untolerated taint {team: ml}",
                "1.34.2",
                "node(s) had untolerated taint(s)",
                node("a", "")
                        .replace("status:", "spec: {taints: [{key: team, value: ml, effect: NoSchedule}]}, status:"),
                pod("p", "containers: [{name: c}]"));
    }

    @Test
    void aNegatedNamespaceSelectorMatchesEveryNamespaceIn134() {
        assertChanges(
                "1.33",
                FITS,
                "1.34",
                "node(s) didn't match pod anti-affinity rules",
                node("a", ""),
                pod("held", "containers: [{name: c}], nodeName: a"),
                pod("p", """
                        containers: [{name: c}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
                         {topologyKey: kubernetes.io/hostname, labelSelector: {},
                          namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [default]}]}}]}}"""));
    }

    @Test
    void theBalanceAfterThePodIsScoredUntil136() {
        assertMoves(
                "1.35",
                "b",
                "1.36",
                "a",
                node("a", ""),
                node("b", ""),
                pod("on-a", requesting("cpu: 100m, memory: 4Gi") + ", nodeName: a"),
                pod("on-b", requesting("cpu: 2, memory: 2560Mi") + ", nodeName: b"),
                pod("p", requesting("cpu: 1, memory: 128Mi")));
    }

    @Test
    void anImageVolumeDrawsItsPodFrom136() {
        assertMoves(
                "1.35",
                "a",
                "1.36",
                "b",
                node("a", ""),
                node("b", "images: [{names: ['model:1'], sizeBytes: 3000000000}]"),
                pod("p, uid: p", "containers: [{name: c}], volumes: [{name: v, image: {reference: 'model:1'}}]"));
    }

    @Test
    void aClassBacksAnExtendedResourceFrom136() {
        assertChanges(
                "1.35",
                "Insufficient deviceclass.resource.kubernetes.io/gpu",
                "1.36",
                FITS,
                node("a", ""),
                GPU.formatted("", ""),
                pod("p", requesting("deviceclass.resource.kubernetes.io/gpu: 1")));
    }

    @Test
    void aDeviceTaintHoldsFrom136OrIfAStoredSliceHasOne() {
        String taint = "taints: [{key: worn, effect: NoSchedule}]";
        assertChanges(
                "1.35", FITS, "1.36", "cannot allocate all claims", node("a", ""), GPU.formatted("", taint), CLAIMING);
        assertThat(place("1.35", node("a", ""), GPU.formatted("uid: s, resourceVersion: '7'", taint), CLAIMING)
                        .node())
                .isEmpty();
    }

    @Test
    void aTaintRuleHoldsFrom137() {
        assertChanges(
                "1.36",
                FITS,
                "1.37",
                "cannot allocate all claims",
                node("a", ""),
                GPU.formatted("", ""),
                "{apiVersion: resource.k8s.io/v1alpha3, kind: DeviceTaintRule, metadata: {name: r}, spec: {deviceSelector: {pool: a}, taint: {key: worn, effect: NoSchedule}}}",
                CLAIMING);
    }

    private static final String DISKS = """
            {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}
            ---
            {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk.example.com}, spec: {%s: true}}
            ---
            """
            + pod(
                    "p",
                    "containers: [{name: c}], volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: disk, resources: {requests: {storage: 5Gi}}}}}}]");

    @Test
    void aRequiredCsiDriverMustBeInstalledFrom137() {
        assertChanges(
                "1.36",
                FITS,
                "1.37",
                "disk.example.com CSI driver is not installed on the node",
                node("a", ""),
                DISKS.formatted("preventPodSchedulingIfMissing"));
    }

    @Test
    void theRoomiestDiskWinsFrom137() {
        String capacity =
                "{apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: %s}, storageClassName: disk, capacity: %s, nodeTopology: {matchLabels: {kubernetes.io/hostname: %1$s}}}";
        assertMoves(
                "1.36",
                "a",
                "1.37",
                "b",
                node("a", ""),
                node("b", ""),
                capacity.formatted("a", "6Gi"),
                capacity.formatted("b", "60Gi"),
                DISKS.formatted("storageCapacity"));
    }

    @Test
    void containersThatTradeCpuHoldOnlyTheirSumFrom137() {
        assertChanges("1.36", "Insufficient cpu", "1.37", FITS, node("a", ""), pod("p", requesting("cpu: 4")), """
                {apiVersion: v1, kind: Pod, metadata: {name: held, uid: h},
                 spec: {nodeName: a, containers: [{name: one, resources: {requests: {cpu: 1}}}, {name: two, resources: {requests: {cpu: 3}}}]},
                 status: {conditions: [{type: PodResizeInProgress, status: 'True'}],
                  containerStatuses: [{name: one, resources: {requests: {cpu: 3}}}, {name: two, resources: {requests: {cpu: 1}}}]}}""");
    }
}
