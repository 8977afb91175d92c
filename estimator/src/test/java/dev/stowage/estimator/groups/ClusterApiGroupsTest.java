package dev.stowage.estimator.groups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.testdata.TestFiles;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterApiGroupsTest {
    private static final String SIZE = "CAPACITY/cpu: '8', CAPACITY/memory: 32G";

    private static Cluster cluster(String... objects) {
        String yaml = ("---\n" + String.join("\n---\n", objects))
                .replace("CAPACITY", "capacity.cluster-autoscaler.kubernetes.io")
                .replace("GROUP-", "cluster-api-autoscaler-node-group-");
        return Cluster.read(List.of(TestFiles.containing(yaml)));
    }

    private static String scalable(String kind, String name, String annotations, String spec) {
        return """
                {apiVersion: cluster.x-k8s.io/v1beta2, kind: %s, spec: {%s}, metadata: {name: %s, namespace: fleet, uid: u,
                  annotations: {cluster.x-k8s.io/GROUP-min-size: '1', cluster.x-k8s.io/GROUP-max-size: '3', %s}}}""".formatted(
                        kind, spec.contains("clusterName") ? spec : "clusterName: prod, " + spec, name, annotations);
    }

    private static String machine(String name, String deployment, String rest) {
        return """
                {apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, %s,
                  metadata: {name: %s, namespace: fleet, uid: u, labels: {cluster.x-k8s.io/deployment-name: %s}}}""".formatted(rest, name, deployment);
    }

    private static String node(String name, String annotations, String spec) {
        return """
                {apiVersion: v1, kind: Node, metadata: {name: %s, uid: u, annotations: {%s}}, spec: {%s},
                  status: {allocatable: {cpu: 7, memory: 30G, pods: 110}}}""".formatted(name, annotations, spec);
    }

    private static String largePods(int replicas) {
        return """
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: %d, selector: {matchLabels: {app: web}},
                  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, resources: {requests: {cpu: 6}}}]}}}}""".formatted(replicas);
    }

    private static NodeGroup onlyGroup(String... objects) {
        NodeGroups groups = NodeGroups.of(cluster(objects));
        assertThat(groups.all()).as("%s", groups.warnings()).hasSize(1);
        return groups.all().head();
    }

    @ParameterizedTest
    @CsvSource({"MachineDeployment", "MachineSet", "MachinePool"})
    void anEmptyGroupGrowsFromItsAnnotationsUpToItsMaximum(String kind) {
        Plan plan = new Planner().plan(cluster(scalable(kind, "workers", SIZE, "replicas: 0"), largePods(4)));

        assertThat(plan.nodes()).isEqualTo(3);
        assertThat(plan.unplaced())
                .singleElement()
                .satisfies(entry -> assertThat(entry.pods()).hasSize(1));
    }

    @Test
    void annotationsWinOverTheInfrastructureTemplateWhichFillsTheGaps() {
        Offering node = onlyGroup(scalable("MachineDeployment", "gpu", """
                                CAPACITY/cpu: '16', CAPACITY/maxPods: '50', CAPACITY/gpu-type: nvidia.com/gpu, CAPACITY/gpu-count: '2',
                                CAPACITY/labels: 'team=ml, tier=', CAPACITY/taints: 'gpu=yes:NoSchedule,spot:NoExecute',
                                CAPACITY/csi-driver: disk.example.com=12""", """
                                template: {metadata: {labels: {node-role.kubernetes.io/gpu: '', private: x}},
                                  spec: {failureDomain: eu-1a, infrastructureRef: {kind: AWSMachineTemplate, name: big}}}"""), """
                        {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, metadata: {name: big, namespace: fleet},
                          status: {capacity: {cpu: '4', memory: 64Gi}, nodeInfo: {architecture: arm64}}}""")
                .offerings()
                .single();

        assertThat(node.allocatable().toMap())
                .isEqualTo(Map.of("cpu", 16_000L, "memory", 64L << 30, "pods", 50L, "nvidia.com/gpu", 2L));
        assertThat(node.template().spec().labels().toMap())
                .containsAllEntriesOf(Map.of(
                        "team", "ml", "tier", "", "node-role.kubernetes.io/gpu", "", "kubernetes.io/arch", "arm64"))
                .doesNotContainKey("private");
        assertThat(node.zone()).contains("eu-1a");
        assertThat(node.taints())
                .containsExactly(new Taint("gpu", "yes", "NoSchedule"), new Taint("spot", "", "NoExecute"));
        assertThat(node.csiDrivers().get("disk.example.com").attachLimit()).hasValue(12);
    }

    @Test
    void aDraDriverGivesDevices() {
        String annotations = SIZE + ", CAPACITY/dra-driver: gpu.example.com, CAPACITY/gpu-count: '4'";

        assertThat(onlyGroup(scalable("MachineDeployment", "gpu", annotations, ""))
                        .offerings()
                        .single()
                        .slices())
                .singleElement()
                .satisfies(slice -> assertThat(slice.deviceCount()).isEqualTo(4));
    }

    @Test
    void nodesAreMatchedByReferenceProviderIdOrAnnotationAndAreThenTheTemplate() {
        NodeGroup group = onlyGroup(
                scalable("MachineDeployment", "workers", SIZE, "replicas: 3"),
                machine("m1", "workers", "status: {nodeRef: {name: n1}}"),
                machine("m2", "workers", "spec: {providerID: 'cloud://2'}"),
                machine("m3", "workers", "spec: {}"),
                node("n1", "", ""),
                node("n2", "", "providerID: 'cloud://2'"),
                node("n3", "cluster.x-k8s.io/machine: m3", ""),
                node("stranger", "", ""));

        assertThat(group.members()).containsExactly("n1", "n2", "n3");
        assertThat(group.launched()).isEmpty();
        assertThat(group.minSize()).isEqualTo(1);
        assertThat(group.offerings().single().allocatable().milliCpu()).isEqualTo(7000);
    }

    @Test
    void withoutMachinesANodeIsKnownByItsOwnerAndADeploymentsSetIsNoGroup() {
        String set = scalable("MachineSet", "workers-old", "", "")
                .replace("uid: u", "uid: u, ownerReferences: [{kind: MachineDeployment, name: workers}]");

        assertThat(onlyGroup(
                                scalable("MachineDeployment", "workers", "", "replicas: 1"),
                                set,
                                node("n1", "cluster.x-k8s.io/owner-name: workers-old", ""))
                        .members())
                .containsExactly("n1");
    }

    @Test
    void machinesOnTheirWayAreNotBoughtAgainAndAFailedOneUsesUpTheMaximum() {
        String group = scalable("MachineDeployment", "workers", SIZE, "replicas: 2");

        assertThat(new Planner()
                        .plan(cluster(group, machine("m1", "workers", "spec: {}"), largePods(2)))
                        .nodes())
                .isZero();
        Plan plan =
                new Planner().plan(cluster(group, machine("m1", "workers", "status: {phase: Failed}"), largePods(3)));
        assertThat(plan.nodes()).isEqualTo(1);
        assertThat(plan.unplaced()).hasSize(1);
    }

    @Test
    void openShiftsMachineSetsAreGroupsToo() {
        String set = """
                {apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, spec: {template: {spec: {metadata: {labels: {team: a}}}}},
                  metadata: {name: east, namespace: machines, uid: u, annotations: {machine.openshift.io/GROUP-max-size: '5',
                    machine.openshift.io/vCPU: '4', machine.openshift.io/memoryMb: '16384'}}}""";

        NodeGroup empty = onlyGroup(set);
        assertThat(empty.maxSize()).contains(5);
        assertThat(empty.offerings().single().allocatable().memory()).isEqualTo(16L << 30);
        assertThat(empty.offerings().single().label("team")).isEqualTo("a");
        assertThat(onlyGroup(set, node("n1", "machine.openshift.io/machine: machines/east-x7k2p", ""))
                        .members())
                .containsExactly("n1");
    }

    @Test
    void theGroupsOfOtherClustersAreLeftOut() {
        NodeGroups groups = NodeGroups.of(cluster(
                scalable("MachineDeployment", "theirs", SIZE, "replicas: 1"),
                scalable("MachineDeployment", "also-theirs", SIZE, "replicas: 0"),
                machine("m1", "theirs", "status: {nodeRef: {name: elsewhere}}"),
                scalable("MachineDeployment", "ours", SIZE, "clusterName: hub"),
                node("n1", "", "")));

        assertThat(groups.all()).extracting(NodeGroup::name).containsExactly("ours");
        assertThat(groups.warnings()).anyMatch(warning -> warning.contains("Cluster fleet/prod are left out"));
    }

    @Test
    void aPausedGroupStaysAsItIsAndANodeGroupAddsAPrice() {
        NodeGroup group = onlyGroup(
                scalable("MachineDeployment", "workers", SIZE, "replicas: 0, paused: true"),
                "{apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: workers}, spec: {pricePerHour: 2}}");

        assertThat(group.maxSize()).contains(0);
        assertThat(group.offerings().head().pricePerHour())
                .hasValueSatisfying(price -> assertThat(price).isEqualByComparingTo(BigDecimal.valueOf(2)));
    }

    @Test
    void aBadAnnotationIsAnErrorInAManifestAndCostsARecordOnlyItsGroup() {
        String bad = scalable("MachineDeployment", "bad", "CAPACITY/cpu: '8', CAPACITY/memory: 32GB", "");
        String problem =
                "MachineDeployment bad: metadata.annotations.capacity.cluster-autoscaler.kubernetes.io/memory:";

        assertThatThrownBy(() -> NodeGroups.of(cluster(bad.replace("uid: u,", ""))))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(problem);
        NodeGroups groups = NodeGroups.of(cluster(
                bad, scalable("MachineDeployment", "good", SIZE, ""), scalable("MachinePool", "unknown", "", "")));
        assertThat(groups.all()).extracting(NodeGroup::name).containsExactly("good");
        assertThat(groups.warnings().mkString()).contains(problem, "MachinePool fleet/unknown has no node to copy");
    }
}
