package dev.stowage.estimator.groups;

import static dev.stowage.estimator.groups.Inputs.cluster;
import static dev.stowage.estimator.groups.Inputs.daemonSet;
import static dev.stowage.estimator.groups.Inputs.group;
import static dev.stowage.estimator.groups.Inputs.groups;
import static dev.stowage.estimator.groups.Inputs.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Taint;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplatesTest {
    private static final String TYPE = "node.kubernetes.io/instance-type";
    private static final String ARCH = "kubernetes.io/arch";
    private static final String ZONE = "topology.kubernetes.io/zone";

    private static List<Offering> mixedPool(String poolLabel) {
        String big = poolLabel + ": p, " + TYPE + ": big, " + ARCH + ": amd64, " + ZONE + ": a, example.com/zone: a";
        String arm = poolLabel + ": p, " + TYPE + ": small, " + ARCH + ": arm64, " + ZONE + ": b, example.com/zone: b";
        return groups(node("x1", big, "cpu: 16"), node("x2", big, "cpu: 16"), node("g1", arm, "cpu: 2"))
                .all()
                .single()
                .offerings()
                .asJava();
    }

    @Test
    void aTemplateInAZoneOfOtherMachinesIsStillOneRealMachine() {
        assertThat(mixedPool("nodepool"))
                .extracting(offering -> tuple(
                        offering.label(ARCH), offering.allocatable().milliCpu(), offering.label("example.com/zone")))
                .containsExactly(tuple("amd64", 16000L, "a"), tuple("amd64", 16000L, "b"));
    }

    @Test
    void aKarpenterPoolWithoutItsNodePoolOffersEachKindOfMember() {
        assertThat(mixedPool("karpenter.sh/nodepool"))
                .extracting(offering ->
                        offering.label(ARCH) + " " + offering.allocatable().milliCpu() + " " + offering.label(ZONE))
                .containsExactlyInAnyOrder("amd64 16000 a", "amd64 16000 b", "arm64 2000 a", "arm64 2000 b");
    }

    @ParameterizedTest
    @CsvSource({
        "node.kubernetes.io/os, true",
        "node.kubernetes.io/memory-pressure, false",
        "karpenter.sh/disrupted, false",
        "karpenter.sh/disruptible, true",
        "remediator.kubernetes.azure.com/unschedulable, false",
        "status-taint.cluster-autoscaler.kubernetes.io/x, false",
        "startup-taint.cluster-autoscaler.kubernetes.io/x, false",
        "example.com/warming, false",
        "example.com/sick, false",
        "example.com/other, true"
    })
    void onlyLifeCycleTaintsAreLeftOutOfDerivedAndDeclaredTemplates(String key, boolean stays) {
        String taints = "taints: [{key: " + key + ", effect: NoSchedule}]";
        NodeGroups groups = NodeGroups.finder()
                .withStartupTaints(List.of("example.com/warming"))
                .withStatusTaints(List.of("example.com/sick"))
                .find(cluster(
                        node("n1", "labels: {nodepool: derived}", taints, "allocatable: {cpu: 1}"),
                        group(
                                "declared",
                                "template: {node: {spec: {" + taints + "}, status: {allocatable: {cpu: 1}}}}")));

        assertThat(groups.all())
                .hasSize(2)
                .allSatisfy(group -> assertThat(group.offerings().single().taints())
                        .extracting(Taint::key)
                        .isEqualTo(stays ? List.of(key) : List.of()));
    }

    @Test
    void aDeclaredNodeRunsTheDaemonSetsOfTheClustersSystemAndArchitecture() {
        String declared = group("g", "template: {node: {status: {allocatable: {cpu: 4}}}}");
        String linux = daemonSet("linux", "kubernetes.io/os: linux");
        String arm = daemonSet("arm", ARCH + ": arm64");

        assertThat(groups(declared, linux, arm)
                        .all()
                        .single()
                        .offerings()
                        .single()
                        .daemons())
                .extracting(PodInfo::name)
                .containsExactly("linux");
        assertThat(groups(declared, linux, arm, node("n1", ARCH + ": arm64", "cpu: 1"))
                        .all()
                        .single()
                        .offerings()
                        .single()
                        .daemons())
                .extracting(PodInfo::name)
                .containsExactly("arm", "linux");
    }

    @Test
    void aDeclaredNodeHasTheTopologyLabelsOfTheClustersCsiDrivers() {
        Offering offering = groups(
                        node("n1", ZONE + ": a, disks.example.com/cell: a, local.example.com/id: n1", "cpu: 1"),
                        """
                        {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n1}, spec: {drivers: [
                          {name: disks, nodeID: n1, topologyKeys: [disks.example.com/cell]}, {name: local, nodeID: n1, topologyKeys: [local.example.com/id]}]}}""",
                        group(
                                "g",
                                "template: {node: {metadata: {labels: {" + ZONE
                                        + ": b}}, status: {allocatable: {cpu: 4}}}}"))
                .all()
                .single()
                .offerings()
                .single();

        assertThat(offering.template().emptyNode("new").labels().toMap())
                .containsEntry("disks.example.com/cell", "b")
                .containsEntry("local.example.com/id", "new");
    }

    @Test
    void aDeclaredGroupTakesItsMembersAndHidesNoOtherPool() {
        NodeGroups groups = groups(
                group("ml", "members: {team: ml}"),
                node("n1", "nodepool: a, team: ml", "cpu: 1"),
                node("n2", "nodepool: b, team: ml", "cpu: 1"),
                node("n3", "nodepool: b", "cpu: 1"));

        assertThat(groups.all())
                .extracting(group -> group + ":" + group.members().mkString(","))
                .containsExactly("b:n3", "ml:n1,n2");
        assertThat(groups.declared().all()).extracting(NodeGroup::name).containsExactly("ml");
    }
}
