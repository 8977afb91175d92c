package dev.stowage.estimator.internal.search;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.PodOrderer;
import dev.stowage.estimator.internal.packing.DryRun;
import dev.stowage.estimator.internal.packing.NodeKind;
import dev.stowage.estimator.internal.packing.Packed;
import dev.stowage.estimator.internal.packing.Packer;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.snapshot.model.ObjectKey;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decreasing first-fit onto one group's nodes, in each of the orderer's orders until one is proven the best. */
final class FirstFit {
    private static final Comparator<PodOrderer.Size> BY_PRIORITY = Comparator.<PodOrderer.Size>comparingInt(
                    size -> size.pod().priority())
            .reversed();
    private static final Comparator<Packed> FEWEST_NODES_FIRST = Packed.MOST_PODS_FIRST.thenComparingInt(Packed::nodes);

    /** When pods that wait for a partner are tried again. Trying after each pod keeps partners from filling a node by themselves. */
    private enum Retry {
        AFTER_EACH_PASS,
        AFTER_EACH_POD
    }

    private record Prediction(Comparator<PodOrderer.Size> order, int nodes) {}

    private final PackingProblem problem;
    private final Packer packer;
    private final List<NodeKind> kinds;
    private final GroupSizes group;
    private final List<Integer> placeable;
    private final List<PodOrderer.Size> sizes;
    private final int allPods;
    private final int fewestNodes;
    private final Set<Object> tried = new HashSet<>();
    private @Nullable Packed best;

    /** For the pods that are waiting in the packer now. The kinds are one group's, and all of one size. */
    FirstFit(PackingProblem problem, Packer packer, List<NodeKind> kinds) {
        this.problem = problem;
        this.packer = packer;
        this.kinds = kinds;
        group = new GroupSizes(problem, kinds);
        placeable =
                group.placeable().stream().filter(i -> packer.waiting(i) > 0).toList();
        int[] counts = IntStream.range(0, problem.classes().size())
                .map(packer::waiting)
                .toArray();
        sizes = group.sizes(counts);
        allPods = packer.placed() + placeable.stream().mapToInt(packer::waiting).sum();
        Arrays.setAll(counts, i -> counts[i] - problem.backlog().roomOnExisting(i));
        fewestNodes = packer.newNodes().size() + group.lowerBound(counts);
    }

    /** The packer is left as it was. */
    Packed best() {
        List<Comparator<PodOrderer.Size>> orders = problem.settings().orderer().orders();
        if (orders.isEmpty()) {
            throw new IllegalArgumentException("a PodOrderer must give at least one order");
        }
        attemptTheBestOf(orders);
        Set<ObjectKey> choosy = placeable.stream()
                .filter(group::mindsZone)
                .map(i -> sizes.get(i).pod().key())
                .collect(Collectors.toSet());
        if (!choosy.isEmpty()) {
            // Pods that can go to any zone fill the gaps that these leave, but not the other way round.
            Comparator<PodOrderer.Size> choosyFirst =
                    Comparator.comparing(size -> !choosy.contains(size.pod().key()));
            orders.forEach(order -> attempt(choosyFirst.thenComparing(order), Retry.AFTER_EACH_PASS));
        }
        if (leavesPodsOut()) {
            // When not all fit, the important ones go first, and small ones make the most of the room.
            orders.forEach(order -> attempt(BY_PRIORITY.thenComparing(order), Retry.AFTER_EACH_PASS));
            attempt(BY_PRIORITY.thenComparingDouble(PodOrderer.Size::scarceShare), Retry.AFTER_EACH_PASS);
        }
        if (leavesPodsOut() && placeable.stream().anyMatch(i -> needsPartner(sizes.get(i)))) {
            attempt(
                    BY_PRIORITY.thenComparing(size -> !needsPartner(size)).thenComparing(orders.get(0)),
                    Retry.AFTER_EACH_POD);
        }
        return requireNonNull(best);
    }

    /**
     * Tries first the order that a dry run favours. If the filters bear out its count, the other orders are passed over. That is
     * a guess, not a proof: a rule which the sums miss could, by luck, make one of them better.
     */
    private void attemptTheBestOf(List<Comparator<PodOrderer.Size>> orders) {
        if (suitsADryRun()) {
            Prediction favourite = favouriteOf(orders);
            attempt(favourite.order(), Retry.AFTER_EACH_PASS);
            if (!leavesPodsOut() && requireNonNull(best).nodes() == favourite.nodes()) {
                return;
            }
        }
        orders.forEach(order -> attempt(order, Retry.AFTER_EACH_PASS));
    }

    /** A dry run starts from no nodes, and knows of one kind, no zones and no existing nodes. */
    private boolean suitsADryRun() {
        return packer.newNodes().size() == 0
                && placeable.stream()
                        .allMatch(i -> kinds.get(0).perNode(i) > 0
                                && !group.mindsZone(i)
                                && problem.backlog().roomOnExisting(i) == 0);
    }

    private Prediction favouriteOf(List<Comparator<PodOrderer.Size>> orders) {
        Prediction favourite = new Prediction(orders.get(0), Integer.MAX_VALUE);
        Set<List<Integer>> seen = new HashSet<>();
        for (int i = 0; i < orders.size() && favourite.nodes() > fewestNodes; i++) {
            List<Integer> classes = inOrder(orders.get(i));
            if (seen.add(classes)) {
                int nodes = DryRun.nodes(classes, packer::waiting, kinds.get(0), problem.dimensions());
                favourite = nodes < favourite.nodes() ? new Prediction(orders.get(i), nodes) : favourite;
            }
        }
        return favourite;
    }

    private List<Integer> inOrder(Comparator<PodOrderer.Size> comparator) {
        return placeable.stream()
                .sorted(Comparator.comparing(sizes::get, comparator))
                .toList();
    }

    private boolean leavesPodsOut() {
        return best == null || best.placed() < allPods;
    }

    private static boolean needsPartner(PodOrderer.Size size) {
        return !size.pod().shape().podRules().affinity().isEmpty();
    }

    /** It gives up once it has as many nodes as a packing of all the pods, since it can no longer beat that. */
    private void attempt(Comparator<PodOrderer.Size> comparator, Retry retry) {
        if (best != null && (packer.budget().isSpent() || (!leavesPodsOut() && best.nodes() <= fewestNodes))) {
            return;
        }
        List<Integer> order = inOrder(comparator);
        if (!tried.add(List.of(order, retry))) {
            return;
        }
        int tooMany = best == null || leavesPodsOut() ? Integer.MAX_VALUE : best.nodes();
        Packer.Trial trial = packer.trial();
        try (trial) {
            pack(order, retry, tooMany);
            if (packer.newNodes().size() < tooMany) {
                Packed packed = packer.result();
                best = best == null || FEWEST_NODES_FIRST.compare(packed, best) < 0 ? packed : best;
            }
        }
    }

    private void pack(List<Integer> order, Retry retry, int tooMany) {
        List<Integer> followers = retry == Retry.AFTER_EACH_PASS
                ? List.of()
                : order.stream().filter(i -> needsPartner(sizes.get(i))).toList();
        PaidRoom.repeat(order, packer, podClass -> {
            boolean placed = packer.newNodes().size() < tooMany
                    && (PaidRoom.place(podClass, packer, problem) || addNodeFor(podClass));
            if (placed && followers.isEmpty()) {
                packer.topUp();
            } else if (placed) {
                PaidRoom.repeat(followers, packer, packer::placeOnNew);
            }
            return placed;
        });
    }

    /** In the zone with the fewest new nodes that admits the pod. */
    private boolean addNodeFor(int podClass) {
        List<NodeKind> leastGrownFirst = kinds.size() == 1
                ? kinds
                : kinds.stream()
                        .sorted(Comparator.comparingInt(packer.newNodes().tally()::inZoneOf))
                        .toList();
        for (NodeKind kind : leastGrownFirst) {
            if (kind.perNode(podClass) > 0 && packer.addNodeFor(podClass, kind).fits()) {
                return true;
            }
        }
        return false;
    }
}
