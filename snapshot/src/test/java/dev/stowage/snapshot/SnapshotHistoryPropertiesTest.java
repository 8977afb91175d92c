package dev.stowage.snapshot;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Selector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Plays one random history of changes, forks and index reads on both stores. */
class SnapshotHistoryPropertiesTest {
    private static final CoreConverter CONVERTER = new CoreConverter();
    private static final List<PodInfo> APPS = Stream.of("web", "api", "db")
            .map(app -> CONVERTER.pod(pod(app).cpu("100m").build()))
            .toList();
    private static final List<NodeSpec> ZONES = Stream.of("a", "b")
            .map(zone -> CONVERTER.node(node("n").zone(zone).build()))
            .toList();
    private static final List<Selector> SELECTORS = List.of(
            Selector.EVERYTHING,
            Selector.of(List.of(Requirement.equal("app", "web"))),
            Selector.of(List.of(new Requirement("app", Requirement.Operator.IN, List.of("api", "db")))),
            Selector.of(List.of(new Requirement("app", Requirement.Operator.NOT_IN, List.of("db")))));

    /** Fails on a removal of what it does not hold, so it also checks the order of what it is fed. */
    private record Members(Selector selector, Set<String> seen) implements PodIndex, NodeIndex {
        @Override
        public void update(PodInfo pod, NodeSpec node, int sign) {
            if (selector.matches(pod.labels())) {
                note(pod.name() + "@" + describe(node), sign);
            }
        }

        @Override
        public void update(NodeSpec node, int sign) {
            note(describe(node), sign);
        }

        private void note(String entry, int sign) {
            assertThat(sign > 0 ? seen.add(entry) : seen.remove(entry))
                    .as("%d %s", sign, entry)
                    .isTrue();
        }
    }

    private record PodsOf(Selector selector) implements PodIndex.Key<Members> {
        @Override
        public Members create() {
            return new Members(selector, new HashSet<>());
        }

        @Override
        public PodScope scope() {
            return PodScope.selectedBy(selector);
        }
    }

    private record AllNodes() implements NodeIndex.Key<Members> {
        @Override
        public Members create() {
            return new Members(Selector.EVERYTHING, new HashSet<>());
        }
    }

    private record Saved(Fork fork, List<NodeInfo> nodes, ClusterObjects objects) {}

    private static String describe(NodeSpec node) {
        return node.name() + "/" + node.labels().get(Labels.ZONE);
    }

    @Property(seed = "2", tries = 60)
    void bothStoresAgreeRevertsRestoreAndIndexesEqualARebuild(@ForAll long seed) {
        assertThat(play(StoreKind.DELTA, seed, 400)).isEqualTo(play(StoreKind.BASIC, seed, 400));
    }

    @Test
    void indexesSurviveTheTrimmingOfALongJournal() {
        ClusterSnapshot snapshot = new ClusterSnapshot();
        snapshot.addNodeInfo(NodeInfo.of(ZONES.get(0), List.of(APPS.get(1))));
        for (int i = 0; i < 3000; i++) {
            snapshot.forceAddPod(APPS.get(0), "n");
            checkPods(i % 1500 == 700 ? snapshot.freeze().open() : snapshot, SELECTORS.get(i % 2));
            snapshot.removePod(APPS.get(0).key(), "n");
        }
    }

    @Test
    void anIndexIsRightAfterNestedRevertsThatUndoMostOfIt() {
        ClusterSnapshot snapshot = new ClusterSnapshot();
        snapshot.addNodeInfo(NodeInfo.of(ZONES.get(0), List.of(APPS.get(0))));
        List<Fork> forks = new ArrayList<>();
        for (int pods : List.of(5, 200, 3, 1000)) {
            forks.add(0, snapshot.fork());
            for (int i = 0; i < pods; i++) {
                snapshot.forceAddPod(APPS.get(i % 3).replacement(pods + "-" + i), "n");
            }
            SELECTORS.forEach(selector -> checkPods(snapshot, selector));
        }
        for (Fork fork : forks) {
            fork.revert();
            checkPods(snapshot, SELECTORS.get(1));
        }
        SELECTORS.forEach(selector -> checkPods(snapshot, selector));
    }

    private static List<Object> play(StoreKind kind, long seed, int steps) {
        Random random = new Random(seed);
        ClusterSnapshot snapshot = new ClusterSnapshot(kind);
        Deque<Saved> forks = new ArrayDeque<>();
        List<Object> states = new ArrayList<>();
        for (int step = 0; step < steps; step++) {
            int choice = random.nextInt(40);
            if (choice < 3) {
                forks.push(new Saved(snapshot.fork(), snapshot.listNodeInfos(), snapshot.objects()));
            } else if (choice < 5 && !forks.isEmpty()) {
                Saved saved = forks.pop();
                saved.fork().revert();
                assertThat(snapshot.listNodeInfos()).isEqualTo(saved.nodes());
                assertThat(snapshot.objects()).isEqualTo(saved.objects());
            } else if (choice < 6 && !forks.isEmpty()) {
                forks.pop().fork().commit();
            } else if (choice < 10) {
                checkPods(
                        choice == 9 ? snapshot.freeze().open() : snapshot,
                        SELECTORS.get(random.nextInt(SELECTORS.size())));
            } else if (choice < 11) {
                assertThat(snapshot.index(new AllNodes()).seen())
                        .isEqualTo(snapshot.listNodeInfos().stream()
                                .map(node -> describe(node.spec()))
                                .collect(Collectors.toSet()));
            } else {
                change(snapshot, random, step);
            }
            states.add(List.of(
                    snapshot.listNodeInfos().toString(),
                    snapshot.nodeCount(),
                    snapshot.objects().namespaces()));
        }
        return states;
    }

    private static void change(ClusterSnapshot snapshot, Random random, int step) {
        String name = "n" + random.nextInt(6);
        NodeSpec zone = ZONES.get(random.nextInt(2));
        NodeSpec spec = zone.plannedCopy(name, zone.labels());
        PodInfo pod = APPS.get(random.nextInt(APPS.size())).replacement("pod-" + step);
        NodeInfo node = snapshot.getNodeInfo(name).orElse(null);
        int choice = random.nextInt(12);
        if (node == null) {
            snapshot.addNodeInfo(NodeInfo.of(spec, List.of(pod)));
        } else if (choice == 0) {
            snapshot.removeNodeInfo(name);
        } else if (choice == 1) {
            snapshot.updateNode(spec);
        } else if (choice == 2) {
            snapshot.update(objects -> objects.withNamespace(name, pod.labels()));
        } else if (choice < 6 && !node.pods().isEmpty()) {
            snapshot.removePod(
                    node.pods().get(random.nextInt(node.pods().size())).key(), name);
        } else {
            snapshot.forceAddPod(pod, name);
        }
    }

    private static void checkPods(ClusterSnapshot snapshot, Selector selector) {
        Members afresh = new PodsOf(selector).create();
        snapshot.listNodeInfos().forEach(node -> node.pods().forEach(pod -> afresh.update(pod, node.spec(), 1)));
        assertThat(snapshot.index(new PodsOf(selector)).seen()).isEqualTo(afresh.seen());
    }
}
