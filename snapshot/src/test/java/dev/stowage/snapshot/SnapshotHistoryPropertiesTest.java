package dev.stowage.snapshot;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.snapshot.internal.LayeredMap;
import dev.stowage.snapshot.internal.SharedIndex;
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
    private static class Members implements PodIndex, NodeIndex {
        final Selector selector;
        final LayeredMap<String, Boolean> entries;

        Members(Selector selector, LayeredMap<String, Boolean> entries) {
            this.selector = selector;
            this.entries = entries;
        }

        Set<String> seen() {
            return entries.keySet();
        }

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
            assertThat(sign > 0 ? entries.put(entry, true) == null : entries.remove(entry) != null)
                    .as("%d %s", sign, entry)
                    .isTrue();
        }
    }

    private static final class SharedMembers extends Members implements SharedIndex {
        SharedMembers(Selector selector, LayeredMap<String, Boolean> entries) {
            super(selector, entries);
        }

        @Override
        public SharedMembers copy() {
            return new SharedMembers(selector, entries.copy());
        }
    }

    private record PodsOf(Selector selector, boolean isShared) implements PodIndex.Key<Members> {
        @Override
        public Members create() {
            return isShared
                    ? new SharedMembers(selector, new LayeredMap<>())
                    : new Members(selector, new LayeredMap<>());
        }

        @Override
        public PodScope scope() {
            return PodScope.selectedBy(selector);
        }
    }

    private record AllNodes() implements NodeIndex.Key<Members> {
        @Override
        public Members create() {
            return new SharedMembers(Selector.EVERYTHING, new LayeredMap<>());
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

    @Property(seed = "3", tries = 10)
    void snapshotsThatShareTheirIndexesNeverSeeEachOthersChanges(@ForAll long seed, @ForAll StoreKind kind) {
        Random random = new Random(seed);
        List<ClusterSnapshot> family = new ArrayList<>(List.of(new ClusterSnapshot(kind)));
        for (int step = 0; step < 4000; step++) {
            ClusterSnapshot snapshot = family.get(random.nextBoolean() ? 0 : random.nextInt(family.size()));
            int choice = random.nextInt(10);
            if (choice == 0) {
                try (Fork fork = snapshot.fork()) {
                    change(snapshot, random, step, 40);
                    family.add(snapshot.freeze().open());
                    if (random.nextBoolean()) {
                        fork.commit();
                    }
                }
            } else if (choice == 1) {
                family.add(snapshot.freeze().open());
            } else if (choice == 2) {
                checkPods(snapshot, SELECTORS.get(random.nextInt(SELECTORS.size())));
                checkNodes(snapshot);
            } else {
                change(snapshot, random, step, 40);
            }
            if (family.size() > 6) {
                family.remove(1 + random.nextInt(6));
            }
        }
    }

    @Test
    void aSharedIndexIsBuiltOnceAndCopiedOnlyForAChangeThatConcernsIt() {
        PodsOf web = new PodsOf(SELECTORS.get(1), true);
        ClusterSnapshot live = new ClusterSnapshot();
        live.addNodeInfo(NodeInfo.of(ZONES.get(0), List.of(APPS.get(0))));
        Members first = live.freeze().open().index(web);

        live.forceAddPod(APPS.get(1), "n");
        assertThat(live.freeze().open().index(web)).isSameAs(first);

        live.removePod(APPS.get(0).key(), "n");
        assertThat(live.freeze().open().index(web).seen()).isEmpty();
        assertThat(first.seen()).hasSize(1);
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
                checkNodes(snapshot);
            } else {
                change(snapshot, random, step, 6);
            }
            states.add(List.of(
                    snapshot.listNodeInfos().toString(),
                    snapshot.nodeCount(),
                    snapshot.objects().namespaces()));
        }
        return states;
    }

    private static void change(ClusterSnapshot snapshot, Random random, int step, int names) {
        String name = "n" + random.nextInt(names);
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

    private static void checkNodes(ClusterSnapshot snapshot) {
        List<NodeInfo> nodes = snapshot.listNodeInfos();
        assertThat(nodes).hasSize(snapshot.nodeCount()).allMatch(node -> node.equals(snapshot.nodeInfo(node.name())));
        assertThat(snapshot.index(new AllNodes()).seen())
                .isEqualTo(nodes.stream().map(node -> describe(node.spec())).collect(Collectors.toSet()));
    }

    private static void checkPods(ClusterSnapshot snapshot, Selector selector) {
        Members afresh = new PodsOf(selector, false).create();
        snapshot.listNodeInfos().forEach(node -> node.pods().forEach(pod -> afresh.update(pod, node.spec(), 1)));
        assertThat(snapshot.index(new PodsOf(selector, false)).seen()).isEqualTo(afresh.seen());
        assertThat(snapshot.index(new PodsOf(selector, true)).seen()).isEqualTo(afresh.seen());
    }
}
