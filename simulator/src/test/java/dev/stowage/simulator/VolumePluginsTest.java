package dev.stowage.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterObjects;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.TestFiles;
import java.util.List;
import org.junit.jupiter.api.Test;

class VolumePluginsTest {
    private static final String NODES = """
            {apiVersion: v1, kind: Node, metadata: {name: a1, labels: {topology.kubernetes.io/zone: a}}, status: {allocatable: {pods: 9}}}
            ---
            {apiVersion: v1, kind: Node, metadata: {name: a2, labels: {topology.kubernetes.io/zone: a}}, status: {allocatable: {pods: 9}}}
            ---
            {apiVersion: v1, kind: Node, metadata: {name: b1, labels: {topology.kubernetes.io/zone: b}}, status: {allocatable: {pods: 9}}}
            ---
            {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}
            ---
            {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}""";
    private static final String EPHEMERAL =
            "ephemeral: {volumeClaimTemplate: {spec: {storageClassName: %s, resources: {requests: {storage: 5Gi}}}}}";
    private static final String ONE_SLOT =
            "{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a1}, spec: {drivers: [{name: disk.example.com, allocatable: {count: 1}}]}}";

    private final SchedulerPluginRunner runner = SchedulerPluginRunner.withDefaultPlugins();
    private ClusterSnapshot snapshot;
    private List<PodInfo> pods;

    private static String pod(String metadata, String volume) {
        return "{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {containers: [{name: main}], volumes: [{name: v, %s}]}}"
                .formatted(metadata, volume);
    }

    private void load(String... documents) {
        Cluster cluster = Cluster.read(
                List.of(TestFiles.containing("---\n" + NODES + "\n---\n" + String.join("\n---\n", documents))));
        snapshot = cluster.snapshot();
        pods = cluster.pendingPods();
    }

    private List<String> reasons(int pod, String node) {
        return runner.runFiltersOnNode(snapshot, pods.get(pod), node).reasons();
    }

    @Test
    void reserveUsesUpAStaticVolumeAndUnscheduleGivesItBack() {
        load(
                "{apiVersion: v1, kind: PersistentVolume, metadata: {name: pv}, spec: {storageClassName: local, capacity: {storage: 5Gi}}}",
                pod("p", EPHEMERAL.formatted("local")),
                pod("q", EPHEMERAL.formatted("local")));
        ClusterObjects before = snapshot.objects();

        assertThat(runner.schedulePod(snapshot, pods.get(0), "a1").fits()).isTrue();
        assertThat(reasons(1, "a1")).containsExactly("node(s) didn't find available persistent volumes to bind");

        runner.unschedulePod(snapshot, pods.get(0).key(), "a1");
        assertThat(reasons(1, "a1")).isEmpty();
        assertThat(snapshot.objects()).isEqualTo(before);
    }

    @Test
    void aProvisionedVolumeIsPinnedToItsNodesZone() {
        load(
                "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c}, spec: {storageClassName: disk}}",
                pod("p", "persistentVolumeClaim: {claimName: c}"),
                pod("q", "persistentVolumeClaim: {claimName: c}"));

        assertThat(runner.runReserveOnNode(snapshot, pods.get(0), "a1").fits()).isTrue();

        assertThat(snapshot.nodeInfo("a1").pods()).isEmpty();
        assertThat(reasons(1, "a2")).isEmpty();
        assertThat(reasons(1, "b1")).containsExactly("node(s) didn't match PersistentVolume's node affinity");
    }

    @Test
    void storageCapacityBindsAnExistingNodeButNotANewOneWithoutAny() {
        load(
                "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk.example.com}, spec: {storageCapacity: true}}",
                "{apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: a}, storageClassName: disk, capacity: 9Gi, nodeTopology: {matchLabels: {topology.kubernetes.io/zone: a}}}",
                pod("p", EPHEMERAL.formatted("disk")));
        NodeSpec model = snapshot.nodeInfo("b1").spec();
        snapshot.addNodeInfo(NodeInfo.of(model.plannedCopy("new", model.labels())));

        assertThat(reasons(0, "a1")).isEmpty();
        assertThat(reasons(0, "b1")).containsExactly("node(s) did not have enough free storage");
        assertThat(reasons(0, "new")).isEmpty();
    }

    private static final String TRACKED =
            "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk.example.com}, spec: {storageCapacity: true}}";

    private void loadLocalDisk(String free, String... more) {
        load(
                TRACKED,
                "{apiVersion: v1, kind: Node, metadata: {name: c1, labels: {example.com/host: c1}}, status: {allocatable: {pods: 9}}}",
                "{apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: c1}, storageClassName: disk, capacity: "
                        + free + ", nodeTopology: {matchLabels: {example.com/host: c1}}}",
                pod("p", EPHEMERAL.formatted("disk")),
                pod("q", EPHEMERAL.formatted("disk")),
                String.join("\n---\n", more));
    }

    @Test
    void aNodesOwnDiskIsUsedUpAndGivenBack() {
        loadLocalDisk("9Gi");
        ClusterObjects before = snapshot.objects();

        assertThat(runner.schedulePod(snapshot, pods.get(0), "c1").fits()).isTrue();
        assertThat(reasons(1, "c1")).containsExactly("node(s) did not have enough free storage");

        runner.unschedulePod(snapshot, pods.get(0).key(), "c1");
        assertThat(snapshot.objects()).isEqualTo(before);
    }

    @Test
    void aNewNodeHasItsMembersDiskAsItWasWhenEmpty() {
        loadLocalDisk("1Gi", """
                {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv}, status: {phase: Bound}, spec: {storageClassName: disk, capacity: {storage: 8Gi},
                  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: example.com/host, operator: In, values: [c1]}]}]}}}}""");
        NodeSpec member = snapshot.nodeInfo("c1").spec();
        snapshot.addNodeInfo(
                NodeInfo.of(member.plannedCopy("new", member.labels().with("example.com/host", "new"))
                        .withCsiDrivers(snapshot.objects().storage().driversOfNewNodeLike(member))));

        assertThat(reasons(0, "c1")).containsExactly("node(s) did not have enough free storage");
        assertThat(runner.schedulePod(snapshot, pods.get(0), "new").fits()).isTrue();
        assertThat(reasons(1, "new")).containsExactly("node(s) did not have enough free storage");
    }

    @Test
    void anInTreeVolumesZoneIsTranslatedOnlyOnNodesThatMigratedItsPlugin() {
        String node =
                "{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {topology.ebs.csi.aws.com/zone: c}}, status: {allocatable: {pods: 9}}}";
        load(
                node.formatted("migrated"),
                node.formatted("plain"),
                "{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: migrated, annotations: {storage.alpha.kubernetes.io/migrated-plugins: 'kubernetes.io/gce-pd,kubernetes.io/aws-ebs'}}}",
                """
                {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv}, spec: {awsElasticBlockStore: {volumeID: vol-1},
                  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: failure-domain.beta.kubernetes.io/zone, operator: In, values: [c]}]}]}}}}""",
                "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c}, spec: {volumeName: pv}, status: {phase: Bound}}",
                pod("p", "persistentVolumeClaim: {claimName: c}"));

        assertThat(reasons(0, "migrated")).isEmpty();
        assertThat(reasons(0, "plain")).containsExactly("node(s) didn't match PersistentVolume's node affinity");
    }

    @Test
    void anAttachmentOfAnInTreeVolumeTakesNoSlot() {
        load(
                ONE_SLOT,
                "{apiVersion: v1, kind: PersistentVolume, metadata: {name: pv}, spec: {awsElasticBlockStore: {volumeID: vol-1}}}",
                "{apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: x}, spec: {attacher: disk.example.com, nodeName: a1, source: {persistentVolumeName: pv}}}",
                pod("p", EPHEMERAL.formatted("disk")));

        assertThat(reasons(0, "a1")).isEmpty();
    }

    @Test
    void aPodThatExistsWaitsForItsEphemeralClaim() {
        load(
                "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: q-v}, spec: {storageClassName: disk}}",
                pod("p, uid: p", EPHEMERAL.formatted("disk")),
                pod("q, uid: q", EPHEMERAL.formatted("disk")));

        assertThat(reasons(0, "a1"))
                .containsExactly("waiting for ephemeral volume controller to create the persistentvolumeclaim \"p-v\"");
        assertThat(reasons(1, "a1"))
                .containsExactly("PVC default/q-v was not created for pod default/q (pod is not owner)");
    }

    @Test
    void aVolumeThatIsStillAttachedTakesASlot() {
        load(
                ONE_SLOT,
                "{apiVersion: v1, kind: PersistentVolume, metadata: {name: pv}, spec: {csi: {driver: disk.example.com, volumeHandle: h}}}",
                "{apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: x}, spec: {attacher: disk.example.com, nodeName: a1, source: {persistentVolumeName: pv}}}",
                pod("p", EPHEMERAL.formatted("disk")));

        assertThat(reasons(0, "a1")).containsExactly("node(s) exceed max volume count");
    }

    @Test
    void twoPodsShareADiskOnlyIfBothReadIt() {
        String disk = "gcePersistentDisk: {pdName: d, readOnly: %s}";
        load(pod("p", disk.formatted(true)), pod("q", disk.formatted(true)), pod("r", disk.formatted(false)));
        snapshot.forceAddPod(pods.get(0), "a1");

        assertThat(reasons(1, "a1")).isEmpty();
        assertThat(reasons(2, "a1")).containsExactly("node(s) had no available disk");
    }

    @Test
    void aStatefulSetsPodsAreOneClass() {
        load("""
                {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 20, template: {spec: {containers: [{name: main}]}},
                  volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: disk}}]}}""");

        assertThat(PodClass.of(pods, List.of(), snapshot, runner))
                .extracting(PodClass::size)
                .containsExactly(20);
    }
}
