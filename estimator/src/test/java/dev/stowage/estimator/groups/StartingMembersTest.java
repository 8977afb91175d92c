package dev.stowage.estimator.groups;

import static dev.stowage.estimator.groups.Inputs.cluster;
import static dev.stowage.estimator.groups.Inputs.node;
import static dev.stowage.estimator.groups.Inputs.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.snapshot.input.Cluster;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartingMembersTest {
    private static final String SIZE = "allocatable: {cpu: 4, pods: 9}";

    /** A cordoned member whose heartbeat sets the clock to noon, one that is not ready, and a pod. */
    private static Cluster withUnreadyMember(String metadata) {
        return cluster(
                node(
                        "n1",
                        "labels: {nodepool: p}",
                        "unschedulable: true",
                        SIZE
                                + ", conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-03-20T12:00:00Z'}]"),
                node(
                        "n2",
                        "labels: {nodepool: p}, " + metadata,
                        "taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]",
                        SIZE + ", conditions: [{type: Ready, status: 'False'}]"),
                pod("a", "cpu: 1", ""));
    }

    @ParameterizedTest
    @CsvSource({
        "creationTimestamp: '2026-03-20T11:46:00Z', 0",
        "creationTimestamp: '2026-03-20T11:44:00Z', 1",
        "generation: 1, 0"
    })
    void aMemberIsStartingOnlyForTheProvisionTime(String metadata, int nodes) {
        assertThat(new Planner().plan(withUnreadyMember(metadata)).nodes()).isEqualTo(nodes);
    }

    @ParameterizedTest
    @CsvSource({
        "node.kubernetes.io/instance-type: g5.xlarge, 11:55, 1",
        "cloud.google.com/gke-accelerator: nvidia-tesla-t4, 11:55, 1",
        "node.kubernetes.io/instance-type: g5.xlarge, 11:40, 0",
        "node.kubernetes.io/instance-type: m5.xlarge, 11:55, 0"
    })
    void theOnlyMemberOfAGroupAwaitsTheGpusThatItsLabelsPromise(String label, String created, int onMember) {
        Plan plan = new Planner()
                .plan(cluster(
                        node(
                                "n1",
                                "labels: {nodepool: p, " + label + "}, creationTimestamp: '2026-03-20T" + created
                                        + ":00Z'",
                                "",
                                SIZE
                                        + ", conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-03-20T12:00:00Z'}]"),
                        pod("a", "nvidia.com/gpu: 1", "")));

        assertThat(plan.fitOnExisting()).hasSize(onMember);
        assertThat(plan.nodes()).isZero();
    }

    @Test
    void theSettingsMayChangeTheTimeAndTheLimit() {
        Cluster cluster = withUnreadyMember("creationTimestamp: '2026-03-20T11:50:00Z'");

        assertThat(new Planner(Settings.defaults().withNow(Instant.parse("2026-03-20T13:00:00Z")))
                        .plan(cluster)
                        .nodes())
                .isOne();
        assertThat(new Planner(Settings.defaults().withProvisionTime(Duration.ofMinutes(5)))
                        .plan(cluster)
                        .nodes())
                .isOne();
    }

    @ParameterizedTest
    @CsvSource({"memory: 0, 0", "nvidia.com/mig-1g.10gb: 7, 1", "nvidia.com/gpu.shared: 4, 1"})
    void aMemberAwaitsItsGpusUnlessItHasThemUnderOtherNames(String shown, int nodes) {
        String whole = "allocatable: {cpu: 4, pods: 9, nvidia.com/gpu: 1}";
        Cluster cluster = cluster(
                node("n1", "labels: {nodepool: p}", "unschedulable: true", whole),
                node("n2", "labels: {nodepool: p}", "unschedulable: true", whole),
                node("n3", "nodepool: p", "cpu: 4, " + shown),
                pod("a", "nvidia.com/gpu: 1", ""));

        assertThat(new Planner().plan(cluster).nodes()).isEqualTo(nodes);
    }
}
