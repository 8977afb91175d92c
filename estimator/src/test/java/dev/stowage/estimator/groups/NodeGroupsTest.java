package dev.stowage.estimator.groups;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.testdata.TestFiles;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeGroupsTest {
    private static NodeTemplate templateOf(HasMetadata... objects) {
        return NodeGroups.of(Cluster.of(List.of(objects)))
                .all()
                .single()
                .offerings()
                .single()
                .template();
    }

    private static NodeGroups declared(String spec) {
        return NodeGroups.of(Cluster.read(List.of(TestFiles.containing("""
                ---
                {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {team: ml}}, status: {allocatable: {cpu: 8}}}
                ---
                {apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: gpu}, spec: %s}""".formatted(spec)))));
    }

    @Test
    void aTemplateIsWhatMostMembersHave() {
        NodeSpec spec = templateOf(
                        node("n1")
                                .pool("p")
                                .cpu("2")
                                .tainted("team")
                                .tainted("debug")
                                .label("debug", "yes")
                                .tainted("node.kubernetes.io/not-ready")
                                .build(),
                        node("n2")
                                .pool("p")
                                .tainted("team")
                                .tainted("node.kubernetes.io/not-ready")
                                .build(),
                        node("n3")
                                .pool("p")
                                .tainted("team")
                                .tainted("node.kubernetes.io/not-ready")
                                .has("example.com/gpu", "1")
                                .cordoned()
                                .build())
                .emptyNode("new")
                .spec();

        assertThat(spec.allocatable().toMap()).containsEntry("cpu", 4000L).containsEntry("example.com/gpu", 1L);
        assertThat(spec.taints()).extracting(Taint::key).containsExactly("team");
        assertThat(spec.labels()).hasToString("eks.amazonaws.com/nodegroup=p,kubernetes.io/hostname=new");
        assertThat(spec.unschedulable()).isFalse();
    }

    @Test
    void staticPodsAndThoseOfUnlistedDaemonSetsRunOnNewNodes() {
        Pod mirror = pod("proxy-n1").on("n1").build();
        mirror.getMetadata().setAnnotations(Map.of("kubernetes.io/config.mirror", "x"));
        Pod daemon = pod("logs-1").on("n1").build();
        daemon.getMetadata().getOwnerReferences().get(0).setKind("DaemonSet");

        assertThat(templateOf(
                                node("n1").pool("p").build(),
                                mirror,
                                daemon,
                                pod("web-1").on("n1").build())
                        .daemons())
                .extracting(PodInfo::name)
                .containsExactly("logs", "proxy");
    }

    @Test
    void aLabelOfTheUsersChoiceNamesThePools() {
        Cluster cluster = Cluster.of(List.of(
                node("n1").label("rack", "r1").build(),
                node("n2").label("rack", "r2").build()));

        assertThat(NodeGroups.byLabel(cluster, "rack").all())
                .extracting(NodeGroup::name)
                .containsExactly("r1", "r2");
        assertThat(NodeGroups.of(cluster).warnings()).singleElement().asString().contains("--group-label");
    }

    @Test
    void aTemplateThatDisagreesWithItsMembersGetsAWarning() {
        NodeGroups groups = declared("{members: {team: ml}, template: {node: {status: {allocatable: {cpu: 16}}}}}");

        assertThat(groups.warnings()).singleElement().asString().contains("16 cpu where they have 8");
        assertThat(groups.all().single().members()).containsExactly("n1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{members: {team: ml}, maxsize: 3}|spec.maxsize: unknown field; did you mean \"maxSize\"?",
                "{members: {team: ml}, minSize: 4, maxSize: 3}|spec.maxSize: is 3, which is below",
                "{members: {team: ml}, pricePerHour: cheap}|spec.pricePerHour: \"cheap\" is not a number",
                "{members: {matchLabels: {team: ml}}}|spec.members.matchLabels: must be a label's value",
                "{template: {node: {status: {allocatable: {memory: 2GB}}}}}|spec.template.node.status.allocatable.memory: \"2GB\" is not a quantity",
                "{template: {node: {status: {allocatable: {cpu: 1}}, spec: {taint: []}}}}|spec.template.node.spec.taint: unknown field; did you mean \"taints\"?",
                "{}|spec.template.node: is required"
            })
    void aBadGroupIsRefusedWithItsPlaceAndField(String spec, String message) {
        assertThatThrownBy(() -> declared(spec))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(".yaml:4: NodeGroup gpu: " + message);
    }
}
