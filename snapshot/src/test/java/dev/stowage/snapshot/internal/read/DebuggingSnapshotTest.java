package dev.stowage.snapshot.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DebuggingSnapshotTest {
    private static final String AGENT = """
            {"metadata": {"name": "agent-x", "namespace": "sys", "ownerReferences": [{"kind": "DaemonSet", "name": "agent"}]},
             "spec": {"nodeName": "template-1", "containers": [{"name": "agent"}]}}""";
    private static final String SNAPSHOT = """
            {"NodeList": [
              {"Node": {"metadata": {"name": "n1"}}, "Pods": [{"metadata": {"name": "running"}}]},
              {"Node": {"metadata": {"name": "n2"}}, "Pods": null}],
             "UnscheduledPodsCanBeScheduled": [{"metadata": {"name": "pending"}}],
             "StartTimestamp": "2026-01-01T00:00:00Z",
             "TemplateNodes": {
              "https://cloud.example/groups/apps": {"Pods": [AGENT], "Node": {
                "metadata": {"name": "template-1", "labels": {"kubernetes.io/hostname": "template-1", "pool": "apps"}},
                "spec": {"providerID": "x", "taints": [{"key": "gpu", "effect": "NoSchedule"}]},
                "status": {"allocatable": {"cpu": "4"}}}},
              "other": {"Node": {}, "Pods": [AGENT]},
              "quiet": {"Node": {}, "Pods": null}}}
            """.replace("AGENT", AGENT);

    @Test
    void itGivesNodesPodsAndAGroupForEachTemplateInJsonAndYaml() {
        for (String text : List.of(SNAPSHOT, SNAPSHOT.replace("\"NodeList\"", "NodeList"))) {
            assertThat(Reading.of(text).names())
                    .containsExactlyInAnyOrder(
                            "Node n1",
                            "Node n2",
                            "Pod running",
                            "Pod pending",
                            "NodeGroup apps",
                            "NodeGroup other",
                            "NodeGroup quiet",
                            "DaemonSet agent");
        }
    }

    @Test
    void aGroupHasItsTemplatesLabelsTaintsAndSize() {
        GenericKubernetesResource group = (GenericKubernetesResource) Reading.of(SNAPSHOT).objects().stream()
                .filter(object -> object.getMetadata().getName().equals("apps"))
                .findFirst()
                .orElseThrow();
        Object template = group.get("spec", "template", "node");
        Node node = DumpReader.bind(template, Node.class);

        assertThat(node.getMetadata().getLabels()).isEqualTo(Map.of("pool", "apps", "stowage.dev/template", "1"));
        assertThat(node.getSpec().getTaints()).hasSize(1);
        assertThat(node.getStatus().getAllocatable().get("cpu")).hasToString("4");
    }

    @Test
    void aTemplatesPodsBecomeDaemonSetsOfTheTemplatesThatRunThem() {
        DaemonSet agent = Reading.of(SNAPSHOT).only(DaemonSet.class);
        PodSpec spec = agent.getSpec().getTemplate().getSpec();

        assertThat(agent.getMetadata().getUid()).isNotEmpty();
        assertThat(spec.getNodeName()).isNull();
        assertThat(spec.getContainers()).hasSize(1);
        assertThat(spec.getAffinity()
                        .getNodeAffinity()
                        .getRequiredDuringSchedulingIgnoredDuringExecution()
                        .getNodeSelectorTerms()
                        .get(0)
                        .getMatchExpressions())
                .containsExactly(new NodeSelectorRequirement("stowage.dev/template", "In", List.of("1", "2")));
    }

    @Test
    void aSnapshotThatFailedIsRefused() {
        assertThat(Reading.refusal("{\"NodeList\": null, \"Error\": \"no data\"}"))
                .isEqualTo("in:1: the Cluster Autoscaler could not take this snapshot: no data");
    }
}
