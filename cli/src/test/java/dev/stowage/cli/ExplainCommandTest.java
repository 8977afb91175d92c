package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.testdata.TestFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ExplainCommandTest {
    private static final Path SHOP = TestFiles.example("shop/cluster.yaml");
    private static final String FULL_NODE = """
            {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 4, pods: 9}}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: filler, uid: f}, spec: {nodeName: n1, priority: -5, containers: [{name: a, resources: {requests: {cpu: 3}}}]}}
            """;

    private static String pod(String name, String spec) {
        return "---\n{apiVersion: v1, kind: Pod, metadata: {name: " + name + ", uid: " + name + "}, spec: {" + spec
                + "containers: [{name: a, resources: {requests: {cpu: 3}}}]}}\n";
    }

    @Test
    void eachPodThatWouldPreemptHasAPlaceAndNamesItsVictims() {
        String input = FULL_NODE + pod("a", "") + pod("b", "");

        assertThat(Run.withInput(input, "explain", "-", "--fail-on-unplaced", "-ojson")
                        .json()
                        .get("preemptions"))
                .map(Object::toString)
                .containsExactly(
                        "{\"pod\":\"default/a\",\"node\":\"n1\",\"victims\":[\"default/filler\"]}",
                        "{\"pod\":\"default/b\",\"node\":\"n1\",\"victims\":[\"default/filler\"]}");
        assertThat(Run.withInput(input, "explain", "-").out()).contains("would preempt default/filler, on n1");
    }

    @Test
    void aPodThatNeverPreemptsHasNoPlaceThoughItsTwinHas() {
        String input = FULL_NODE + pod("a", "") + pod("b", "preemptionPolicy: Never, ");

        Run run = Run.withInput(input, "explain", "-", "--fail-on-unplaced");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).startsWith("2 pending pods, each judged alone: room for 1 by preempting, no room for 1.");
    }

    @Test
    void aSuspendedJobIsMentioned() {
        String job =
                "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: later}, spec: {suspend: true, template: {spec: {containers: [{name: a}]}}}}";

        assertThat(Run.withInput(FULL_NODE + job, "explain", "-").out())
                .containsSubsequence("No pod is pending.", "Suspended Jobs", "default/later");
    }

    @Test
    void onlyTheFullFormHasTheSchedulersMessage() {
        assertThat(Run.of("explain", SHOP).out())
                .contains("CAUSE", "needs 6 cpu")
                .doesNotContain("nodes are available");
        assertThat(Run.of("explain", SHOP, "--verbose").out()).contains("0/6 nodes are available");
    }

    @Test
    void aWorkloadsNameStandsForItsPods() {
        assertThat(Run.of("explain", SHOP, "--pod", "shop/cache", "-ojson")
                        .json()
                        .findValuesAsString("pod"))
                .containsExactly("shop/cache-2");
    }

    @Test
    void anErrorThatReplicasShareIsSaidOnce() {
        String input = """
                {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {pods: 9}}}
                ---
                {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {selectors: [{cel: {expression: "device.attributes['x.com'].index == 0"}}]}}
                ---
                {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: n1}, spec: {driver: x.com, nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: a}]}}
                ---
                {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: one}, spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}}
                ---
                {apiVersion: batch/v1, kind: Job, metadata: {name: train}, spec: {parallelism: 3, template: {spec: {containers: [{name: a}], resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]}}}}
                """;

        assertThat(Run.withInput(input, "explain", "-", "--verbose").out())
                .contains("default/train (3 pods)")
                .containsOnlyOnce("CEL runtime error");
    }
}
