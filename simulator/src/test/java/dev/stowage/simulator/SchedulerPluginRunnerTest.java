package dev.stowage.simulator;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Reservation;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.RandomClusters;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SchedulerPluginRunnerTest {
    private final SchedulerPluginRunner runner = SchedulerPluginRunner.withDefaultPlugins();

    private Verdict verdict(Cluster cluster, String pod, String node) {
        return runner.runFiltersOnNode(
                cluster.snapshot(),
                cluster.pendingPods().stream()
                        .filter(each -> each.name().equals(pod))
                        .findFirst()
                        .orElseThrow(),
                node);
    }

    private record Custom(NodeFilter filter) implements FilterPlugin {
        @Override
        public String name() {
            return "Custom";
        }

        @Override
        public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
            return filter;
        }
    }

    @Test
    void aUsersPluginRunsAfterTheDefaultOnesUnderItsName() {
        Cluster cluster = Cluster.of(List.of(
                node("a").tainted("x").build(),
                node("b").build(),
                node("c").build(),
                pod("web-1").build()));
        SchedulerPluginRunner custom =
                runner.with(new Custom(node -> node.name().equals("c") ? Verdict.FITS : Verdict.rejected("not c")));
        PodInfo pod = cluster.pendingPods().get(0);

        assertThat(custom.runFiltersOnNode(cluster.snapshot(), pod, "a").plugin())
                .isEqualTo("TaintToleration");
        assertThat(custom.runFiltersOnNode(cluster.snapshot(), pod, "b").plugin())
                .isEqualTo("Custom");
        assertThat(custom.runFiltersUntilPassingNode(cluster.snapshot(), pod, node -> true)
                        .node())
                .contains("c");
    }

    /** How many pods a node with four cores has once the first was placed, and the rest were tried together. */
    private int placedTogether(List<Pod> replicas) {
        Cluster cluster = Cluster.of(
                Stream.<HasMetadata>concat(Stream.of(node("a").cpu("4").build()), replicas.stream())
                        .toList());
        ClusterSnapshot snapshot = cluster.snapshot();
        List<PodInfo> pods = cluster.pendingPods();
        SchedulingCycle cycle = runner.startCycle(snapshot, pods.get(0));
        cycle.place(snapshot.nodeInfo("a"));

        boolean placed = cycle.placeReplicas(pods.subList(1, pods.size()), "a");

        NodeInfo node = snapshot.nodeInfo("a");
        assertThat(node.pods().reverse()).containsExactlyElementsOf(placed ? pods : pods.subList(0, 1));
        assertThat(node.requested().milliCpu()).isEqualTo(1000L * node.pods().size());
        return node.pods().size();
    }

    @Test
    void replicasArePlacedTogetherOnlyIfTheLastOnePassesToo() {
        assertThat(placedTogether(Pods.replicas("web", 4, pod -> pod.cpu("1")))).isEqualTo(4);
        assertThat(placedTogether(Pods.replicas("web", 5, pod -> pod.cpu("1")))).isEqualTo(1);
        assertThat(placedTogether(Pods.replicas("web", 2, pod -> pod.cpu("1").hostPort(80))))
                .isEqualTo(1);
        assertThat(placedTogether(Pods.replicas("web", 2, pod -> pod.cpu("1").apartFrom("web", Pods.HOSTNAME))))
                .isEqualTo(1);
    }

    @Test
    void aUsersPluginLooksAtEveryPodOfAClass() {
        Cluster cluster = Cluster.of(
                List.of(node("a").build(), pod("web-1").build(), pod("web-2").build()));
        List<String> seen = new ArrayList<>();
        FilterPlugin watcher = new FilterPlugin() {
            @Override
            public String name() {
                return "Watcher";
            }

            @Override
            public PreFilterResult preFilter(PodInfo pod, SnapshotView view) {
                seen.add(pod.name());
                return seen.size() == 1 ? PreFilterResult.SKIP : Verdict.rejected("one is enough");
            }
        };

        SchedulingCycle second = runner.with(watcher)
                .startCycle(cluster.snapshot(), cluster.pendingPods().get(0))
                .nextInClass(cluster.pendingPods().get(1));

        assertThat(seen).containsExactly("web-1", "web-2");
        assertThat(second.preFilterVerdict().reasons()).containsExactly("one is enough");
    }

    @Test
    void aNodeMustBeAmongTheOnlyNodesOfEveryPlugin() {
        Cluster cluster = Cluster.of(List.of(node("a").build(), pod("web-1").build()));
        PodInfo pod = cluster.pendingPods().get(0);
        PodInfo pinned = pod.withShape(pod.shape().withNodeRules(NodeRules.NONE.requiring(NodeSelector.ofName("a"))));
        NodeFilter onlyB = new NodeFilter() {
            @Override
            public Verdict filter(NodeInfo node) {
                return Verdict.FITS;
            }

            @Override
            public Optional<Set<String>> onlyNodes() {
                return Optional.of(Set.of("b"));
            }
        };

        assertThat(runner.with(new Custom(onlyB))
                        .runFiltersOnNode(cluster.snapshot(), pinned, "a")
                        .reasons())
                .containsExactly("node(s) didn't satisfy plugin(s) [Custom]");
    }

    @Test
    void aSearchThatMetAnErrorDoesNotReadAsARejection() {
        Cluster cluster = Cluster.of(List.of(
                node("a").tainted("x").build(), node("b").build(), pod("web-1").build()));

        NodeSearch search = runner.with(new Custom(node -> Verdict.error("broken")))
                .runFiltersUntilPassingNode(
                        cluster.snapshot(), cluster.pendingPods().get(0), node -> true);

        assertThat(search.node()).isEmpty();
        assertThat(search.verdict().outcome()).isEqualTo(Verdict.Outcome.ERROR);
    }

    @Test
    void aRefusalInReserveChangesNothing() {
        Cluster cluster = Cluster.of(List.of(node("a").build(), pod("web-1").build()));
        ClusterSnapshot snapshot = cluster.snapshot();
        NodeFilter refusing = new NodeFilter() {
            @Override
            public Verdict filter(NodeInfo node) {
                return Verdict.FITS;
            }

            @Override
            public Reservation reserve(NodeInfo node) {
                return Reservation.refused(Verdict.rejected("no licence"));
            }
        };

        assertThat(runner.with(new Custom(refusing))
                        .schedulePod(snapshot, cluster.pendingPods().get(0), "a")
                        .reasons())
                .containsExactly("no licence");
        assertThat(snapshot.listNodeInfos()).isEqualTo(cluster.state().nodes());
    }

    @Test
    void aNominatedPodHoldsItsPlaceAgainstEqualAndLowerPriorityOnly() {
        Cluster cluster = Cluster.of(List.of(
                node("a").build(),
                pod("waiting").cpu("3").priority(5).nominatedTo("a").build(),
                pod("equal").cpu("2").priority(5).build(),
                pod("higher").cpu("2").priority(6).build()));

        assertThat(verdict(cluster, "equal", "a").reasons()).containsExactly("Insufficient cpu");
        assertThat(verdict(cluster, "equal", "a").details())
                .singleElement()
                .asString()
                .contains("default/waiting");
        assertThat(verdict(cluster, "higher", "a").fits()).isTrue();
        assertThat(verdict(cluster, "waiting", "a").fits()).isTrue();
    }

    @Test
    void aNomineesAntiAffinityCountsOnlyForAPodThatThePluginDidNotSkip() {
        Cluster cluster = Cluster.of(List.of(
                node("a").build(),
                pod("nominee").apartFrom("web", Pods.HOSTNAME).nominatedTo("a").build(),
                pod("web-1").build(),
                pod("web-2").apartFrom("db", Pods.HOSTNAME).build()));

        assertThat(verdict(cluster, "web-1", "a").fits()).isTrue();
        assertThat(verdict(cluster, "web-2", "a").plugin()).isEqualTo("InterPodAffinity");
    }

    @Test
    void aPodCannotRelyOnANominatedPartner() {
        Cluster cluster = Cluster.of(List.of(
                node("a").build(),
                pod("cache").nominatedTo("a").build(),
                pod("web").near("cache", Pods.HOSTNAME).build()));

        assertThat(verdict(cluster, "web", "a").plugin()).isEqualTo("InterPodAffinity");
    }

    @Test
    void aGatedPodIsHeldBack() {
        Cluster cluster = Cluster.of(List.of(
                node("a").build(),
                pod("web")
                        .spec(spec -> spec.addNewSchedulingGate("example.com/quota"))
                        .build()));

        assertThat(cluster.pendingPods()).isEmpty();
        assertThat(runner.runFiltersOnNode(
                                cluster.snapshot(), cluster.gatedPods().get(0), "a")
                        .plugin())
                .isEqualTo("SchedulingGates");
    }

    @Test
    void whatIsNotModelledIsNotEvaluated() {
        Cluster cluster = Cluster.of(List.of(
                node("a").build(),
                pod("other").spec(spec -> spec.withSchedulerName("volcano")).build(),
                pod("numeric")
                        .spec(spec -> spec.addNewToleration()
                                .withKey("sla")
                                .withOperator("Gt")
                                .withValue("9")
                                .endToleration())
                        .build(),
                pod("partial").mounting("data").build()));

        assertThat(cluster.pendingPods())
                .extracting(pod -> verdict(cluster, pod.name(), "a").outcome())
                .containsOnly(Verdict.Outcome.NOT_EVALUATED);
        assertThat(verdict(cluster, "partial", "a").missingKind()).contains("PersistentVolumeClaim");
    }

    @Test
    void aPodNeedsTheFeaturesThatItsSpecImplies() {
        Node declaring = node("new").build();
        declaring.getStatus().setDeclaredFeatures(List.of("UserNamespacesHostNetworkSupport"));
        Cluster cluster = Cluster.of(List.of(
                declaring,
                node("old").build(),
                pod("web")
                        .spec(spec -> spec.withHostNetwork(true).withHostUsers(false))
                        .build()));

        assertThat(verdict(cluster, "web", "new").fits()).isTrue();
        assertThat(verdict(cluster, "web", "old").plugin()).isEqualTo("NodeDeclaredFeatures");
    }

    /** The plugins' own indexes: whatever was placed, removed and reverted, they judge as those of a new snapshot do. */
    @Property(seed = "3", tries = 60)
    void verdictsAfterAnyHistoryEqualThoseOfARebuild(@ForAll long seed) {
        Cluster cluster = Cluster.of(RandomClusters.cluster(seed));
        ClusterSnapshot snapshot = cluster.snapshot();
        Random random = new Random(seed);
        Deque<Fork> forks = new ArrayDeque<>();
        for (PodInfo pod : cluster.pendingPods()) {
            ClusterSnapshot rebuilt = new ClusterSnapshot();
            rebuilt.setClusterState(snapshot.listNodeInfos(), snapshot.objects());
            for (NodeInfo node : snapshot.listNodeInfos()) {
                assertThat(runner.runFiltersOnNode(snapshot, pod, node.name()))
                        .hasToString(runner.runFiltersOnNode(rebuilt, pod, node.name())
                                .toString());
            }
            NodeInfo node = snapshot.listNodeInfos().get(random.nextInt(snapshot.nodeCount()));
            snapshot.forceAddPod(pod, node.name());
            switch (random.nextInt(8)) {
                case 0, 1 -> forks.push(snapshot.fork());
                case 2 -> Optional.ofNullable(forks.poll()).ifPresent(Fork::revert);
                case 3 ->
                    node.pods().headOption().forEach(old -> runner.unschedulePod(snapshot, old.key(), node.name()));
                case 4 ->
                    snapshot.addNodeInfo(
                            NodeInfo.of(snapshot.removeNodeInfo(node.name()).spec()));
                default -> {}
            }
        }
    }
}
