package dev.stowage.estimator.internal.packing;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.PodOrderer;
import dev.stowage.simulator.internal.PodClass;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decreasing first-fit over classes, in each of the orderer's orders until one is proven the best. */
public final class FirstFit implements PackingStrategy {
    private static final Comparator<PodOrderer.Size> BY_PRIORITY = Comparator.<PodOrderer.Size>comparingInt(
                    size -> size.pods().sample().priority())
            .reversed();

    @Override
    public Packed pack(PackingProblem problem) {
        Search search = new Search(problem);
        List<Comparator<PodOrderer.Size>> orders = problem.orderer().orders();
        if (orders.isEmpty()) {
            throw new IllegalArgumentException("a PodOrderer must give at least one order");
        }
        orders.forEach(order -> search.attempt(order, Retry.AFTER_EACH_PASS));
        Set<PodClass> choosy =
                problem.classes().stream().filter(problem::mindsZone).collect(Collectors.toSet());
        if (!choosy.isEmpty()) {
            // Pods that can go to any zone fill the gaps that these leave, but not the other way round.
            Comparator<PodOrderer.Size> choosyFirst = Comparator.comparing(size -> !choosy.contains(size.pods()));
            orders.forEach(order -> search.attempt(choosyFirst.thenComparing(order), Retry.AFTER_EACH_PASS));
        }
        if (search.leavesPodsOut()) {
            // When not all fit, the important ones go first, and small ones make the most of the room.
            orders.forEach(order -> search.attempt(BY_PRIORITY.thenComparing(order), Retry.AFTER_EACH_PASS));
            search.attempt(BY_PRIORITY.thenComparingDouble(PodOrderer.Size::scarceShare), Retry.AFTER_EACH_PASS);
        }
        if (search.leavesPodsOut() && problem.classes().stream().anyMatch(FirstFit::needsPartner)) {
            search.attempt(
                    BY_PRIORITY
                            .thenComparing(size -> !needsPartner(size.pods()))
                            .thenComparing(orders.get(0)),
                    Retry.AFTER_EACH_POD);
        }
        return requireNonNull(search.best);
    }

    /** Places the classes' pods in this order, again and again until a pass places none: spread and affinity can reopen a node. */
    public static void fill(Packing packing, List<Integer> order) {
        fill(packing, order, () -> true);
    }

    /** After each pod, the callback says whether to go on. */
    private static void fill(Packing packing, List<Integer> order, BooleanSupplier afterEachPod) {
        for (int before = -1; before < packing.placed(); ) {
            before = packing.placed();
            for (int podClass : order) {
                while (packing.placeNext(podClass)) {
                    if (!afterEachPod.getAsBoolean()) {
                        return;
                    }
                }
            }
        }
    }

    /** The numbers of the problem's classes in the orderer's first order. */
    public static List<Integer> firstOrder(PackingProblem problem) {
        return sorted(problem.sizes(), problem.orderer().orders().get(0));
    }

    private static List<Integer> sorted(List<PodOrderer.Size> sizes, Comparator<PodOrderer.Size> order) {
        return IntStream.range(0, sizes.size())
                .boxed()
                .sorted(Comparator.comparing(sizes::get, order))
                .toList();
    }

    private static boolean needsPartner(PodClass pods) {
        return !pods.sample().shape().podRules().affinity().isEmpty();
    }

    /** When pods that wait for a partner are tried again. Trying after each pod keeps partners from filling a node by themselves. */
    private enum Retry {
        AFTER_EACH_PASS,
        AFTER_EACH_POD
    }

    private static final class Search {
        private final PackingProblem problem;
        private final List<PodOrderer.Size> sizes;
        private final int pods;
        private final Set<Object> tried = new HashSet<>();
        private @Nullable Packed best;

        Search(PackingProblem problem) {
            this.problem = problem;
            sizes = problem.sizes();
            pods = problem.classes().stream().mapToInt(PodClass::size).sum();
        }

        boolean leavesPodsOut() {
            return best == null || best.placed() < pods;
        }

        void attempt(Comparator<PodOrderer.Size> comparator, Retry retry) {
            if (best != null
                    && (problem.budget().isSpent() || (!leavesPodsOut() && best.nodes() == best.lowerBound()))) {
                return;
            }
            List<Integer> order = sorted(sizes, comparator);
            if (tried.add(List.of(order, retry))) {
                problem.snapshot().tryOut(() -> pack(order, retry)).ifPresent(this::keepIfBetter);
            }
        }

        private void keepIfBetter(Packed packed) {
            best = best == null || Packed.bestFirst(problem.classes()).compare(packed, best) < 0 ? packed : best;
        }

        /** Gives up once it has as many nodes as a packing of all the pods, since it can no longer beat that. */
        private Optional<Packed> pack(List<Integer> order, Retry retry) {
            int tooMany = best == null || leavesPodsOut() ? Integer.MAX_VALUE : best.nodes();
            Packing packing = new Packing(problem);
            int[] followers = retry == Retry.AFTER_EACH_PASS
                    ? new int[0]
                    : order.stream()
                            .filter(i -> needsPartner(problem.classes().get(i)))
                            .mapToInt(Integer::intValue)
                            .toArray();
            fill(packing, order, () -> {
                for (int follower : followers) {
                    boolean placed = true;
                    while (placed) {
                        placed = packing.waiting(follower) > 0 && packing.placeOnOpenNode(follower);
                    }
                }
                return packing.nodes() < tooMany;
            });
            return packing.nodes() < tooMany ? Optional.of(packing.finish()) : Optional.empty();
        }
    }
}
