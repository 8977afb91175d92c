package dev.stowage.estimator.internal.packing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.offerings.Shortlist;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.RandomClusters;
import io.vavr.collection.Vector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PackerPropertiesTest {
    private static final Settings SETTINGS = Settings.defaults();
    private static final SchedulerPluginRunner RUNNER = SETTINGS.runner();

    /** A cursor that is built afresh has skipped nothing, so it finds a node exactly if some node takes the pod. */
    @Property(seed = "51", tries = 100)
    void afterAnyHistoryACursorFindsANodeExactlyIfAFreshOneWould(@ForAll long seed) {
        Cluster cluster = Cluster.of(RandomClusters.cluster(seed));
        ClusterSnapshot snapshot = cluster.snapshot();
        Vector<NodeGroup> groups = NodeGroups.of(cluster).all();
        Backlog backlog = Backlog.afterExistingNodes(snapshot, cluster.pendingPods(), groups, SETTINGS);
        PackingProblem problem =
                PackingProblem.of(snapshot, backlog, groups.toJavaList(), Shortlist.Scope.GROUP, SETTINGS);
        Packer packer = Packer.of(problem);
        Random random = new Random(seed);
        Deque<Packer.Trial> trials = new ArrayDeque<>();
        for (int step = 0; step < 200 && !problem.classes().isEmpty(); step++) {
            int podClass = random.nextInt(problem.classes().size());
            int move = random.nextInt(20);
            if (move < 2) {
                turn(trials, packer, random);
            } else if (packer.waiting(podClass) > 0) {
                List<PodInfo> pods = problem.classes().get(podClass).pods();
                PodInfo pod = pods.get(pods.size() - packer.waiting(podClass));
                if (move < 7) {
                    packer.addNodeFor(
                            podClass,
                            problem.kinds().get(random.nextInt(problem.kinds().size())));
                } else {
                    Predicate<NodeInfo> added = node -> node.spec().planned();
                    boolean fits = someNodeTakes(pod, snapshot, move < 15 ? added : added.negate());
                    assertThat(move < 15 ? packer.placeOnNew(podClass) : packer.placeOnExisting(podClass))
                            .as("%s", pod)
                            .isEqualTo(fits);
                }
            }
        }
    }

    @Property(seed = "52", tries = 100)
    void aSinglePodFindsANodeExactlyIfAnOpenOneTakesItWhateverWasEvictedOrRolledBack(@ForAll long seed) {
        Cluster cluster = Cluster.of(RandomClusters.cluster(seed));
        ClusterSnapshot snapshot = cluster.snapshot();
        List<String> names =
                snapshot.listNodeInfos().stream().map(NodeInfo::name).toList();
        Packer packer = Packer.onExistingNodes(snapshot, RUNNER, snapshot.listNodeInfos());
        Random random = new Random(seed);
        Set<String> closed = new HashSet<>();
        for (PodInfo pod : cluster.pendingPods()) {
            String name = names.get(random.nextInt(names.size()));
            List<NodeInfo> before = snapshot.listNodeInfos();
            try (Packer.Trial trial = packer.trial()) {
                Set<String> closedNow = new HashSet<>(closed);
                snapshot.nodeInfo(name)
                        .pods()
                        .take(random.nextInt(3))
                        .forEach(evicted -> RUNNER.unschedulePod(snapshot, evicted.key(), name));
                closedNow.remove(name);
                switch (random.nextInt(3)) {
                    case 0 -> packer.open(name);
                    case 1 -> packer.openAsLastResort(name);
                    default -> {
                        packer.close(name);
                        closedNow.add(name);
                    }
                }
                boolean fits = someNodeTakes(pod, snapshot, node -> !closedNow.contains(node.name()));
                Optional<String> node = packer.place(pod);
                assertThat(node.isPresent()).as("%s", pod).isEqualTo(fits);
                assertThat(node.filter(closedNow::contains)).isEmpty();
                if (random.nextBoolean()) {
                    trial.commit();
                    closed = closedNow;
                    before = snapshot.listNodeInfos();
                }
            }
            assertThat(snapshot.listNodeInfos()).isEqualTo(before);
        }
    }

    private static void turn(Deque<Packer.Trial> trials, Packer packer, Random random) {
        if (trials.isEmpty() || random.nextBoolean()) {
            trials.push(packer.trial());
        } else if (random.nextBoolean()) {
            trials.pop().commit();
        } else {
            trials.pop().close();
        }
    }

    private static boolean someNodeTakes(PodInfo pod, ClusterSnapshot snapshot, Predicate<NodeInfo> among) {
        return RUNNER.runFiltersUntilPassingNode(snapshot, pod, among).verdict().fits();
    }
}
