package dev.stowage.estimator.internal.mix;

import dev.stowage.estimator.internal.offerings.Charge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A packing as arithmetic: items with sizes, kinds of nodes with room and a cost, and quotas that nodes are charged
 * against. An item stands for pods that are alike. Items and kinds are known by their numbers. No array is copied, and
 * nobody changes one.
 */
public final class MixProblem {
    /**
     * A kind of node.
     *
     * @param set equal for kinds that take the same items, size apart
     * @param perNode for each item, the most pods that a node holds; 0 if it cannot go there
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Kind(int set, long cost, long[] capacity, int[] perNode, List<Charge> charges) {}

    private final long[][] demands;
    private final Kind[] kinds;
    private final long[] room;
    private final int[] useful;
    private final long[] nothing;
    private final double[] leastCosts;
    private final int[] bySize;
    private final int[] sizeRanks;
    private final int[] ruled;

    /** {@code room} is what each quota has left before any of this problem's nodes. */
    public MixProblem(long[][] demands, List<Kind> kinds, long[] room) {
        this.demands = demands;
        this.kinds = kinds.toArray(new Kind[0]);
        this.room = room;
        useful = unbeaten();
        nothing = new long[width()];
        leastCosts = IntStream.range(0, demands.length)
                .mapToDouble(this::costByLargestShare)
                .toArray();
        bySize = IntStream.range(0, demands.length)
                .boxed()
                .sorted(Comparator.comparingDouble(item -> -leastCosts[item]))
                .mapToInt(Integer::intValue)
                .toArray();
        sizeRanks = new int[demands.length];
        IntStream.range(0, demands.length).forEach(rank -> sizeRanks[bySize[rank]] = rank);
        ruled = IntStream.of(bySize).filter(this::isRuled).toArray();
    }

    private double costByLargestShare(int item) {
        double least = Double.POSITIVE_INFINITY;
        for (int number : useful) {
            Kind kind = kinds[number];
            if (kind.perNode()[item] > 0) {
                double share = 1.0 / (kind.perNode()[item] + 1.0);
                for (int k = 0; k < nothing.length; k++) {
                    share = Math.max(share, (double) demands[item][k] / (double) Math.max(1, kind.capacity()[k]));
                }
                least = Math.min(least, share * (double) kind.cost());
            }
        }
        return Double.isFinite(least) ? least : 1;
    }

    private boolean isRuled(int item) {
        for (int number : useful) {
            boolean roomForMore = true;
            for (int k = 0; k < nothing.length && roomForMore; k++) {
                roomForMore = (kinds[number].perNode()[item] + 1.0) * (double) demands[item][k]
                        <= (double) kinds[number].capacity()[k];
            }
            if (roomForMore) {
                return true;
            }
        }
        return false;
    }

    private int[] unbeaten() {
        List<Integer> kept = new ArrayList<>();
        IntStream.range(0, kinds.length)
                .filter(kind -> Charge.fit(kinds[kind].charges(), room))
                .boxed()
                .sorted(Comparator.comparingLong(kind -> kinds[kind].cost()))
                .forEach(kind -> {
                    int rival = kept.size() - 1;
                    while (rival >= 0 && !beats(kinds[kept.get(rival)], kinds[kind])) {
                        rival--;
                    }
                    if (rival < 0 && IntStream.of(kinds[kind].perNode()).anyMatch(most -> most > 0)) {
                        kept.add(kind);
                    }
                });
        return kept.stream().mapToInt(Integer::intValue).toArray();
    }

    private static boolean beats(Kind cheaper, Kind other) {
        if (!fits(other.capacity(), cheaper.capacity())) {
            return false;
        }
        for (int item = 0; item < other.perNode().length; item++) {
            if (cheaper.perNode()[item] < other.perNode()[item]) {
                return false;
            }
        }
        return Charge.areWithin(cheaper.charges(), other.charges());
    }

    static boolean fits(long[] demand, long[] free) {
        for (int k = 0; k < free.length; k++) {
            if (demand[k] > free[k]) {
                return false;
            }
        }
        return true;
    }

    public int items() {
        return demands.length;
    }

    public int width() {
        return kinds[0].capacity().length;
    }

    public long[] demandOf(int item) {
        return demands[item];
    }

    public int kinds() {
        return kinds.length;
    }

    public Kind kind(int number) {
        return kinds[number];
    }

    /** The kinds that a search needs, cheapest first. Another kind, such as the same in another zone, can replace each of the rest. */
    public int[] useful() {
        return useful;
    }

    /** Whether the sums allow these items on one node. */
    public boolean holds(int kind, int[] items) {
        return holds(kind, sumOf(items), sorted(items));
    }

    /** The cheapest kind that holds these items and has room in the quotas, if any does. */
    public Optional<NodeLoad> cheapestFor(int[] items, long[] left) {
        long[] sum = sumOf(items);
        int[] sorted = sorted(items);
        for (int kind : useful) {
            if (holds(kind, sum, sorted) && Charge.fit(kinds[kind].charges(), left)) {
                return Optional.of(new NodeLoad(kind, items));
            }
        }
        return Optional.empty();
    }

    private boolean holds(int kind, long[] sum, int[] sorted) {
        if (!fits(sum, kinds[kind].capacity())) {
            return false;
        }
        for (int i = 0, same = 0; i < sorted.length; i++) {
            same = i > 0 && sorted[i] == sorted[i - 1] ? same + 1 : 1;
            if (same > kinds[kind].perNode()[sorted[i]]) {
                return false;
            }
        }
        return true;
    }

    private static int[] sorted(int[] items) {
        int[] sorted = items.clone();
        Arrays.sort(sorted);
        return sorted;
    }

    long[] sumOf(int[] items) {
        long[] sum = new long[width()];
        for (int item : items) {
            for (int k = 0; k < sum.length; k++) {
                sum[k] += demands[item][k];
            }
        }
        return sum;
    }

    /** How many pods of each item the nodes hold. */
    public int[] countsOf(Collection<NodeLoad> nodes) {
        int[] counts = new int[items()];
        for (NodeLoad node : nodes) {
            for (int item : node.items()) {
                counts[item]++;
            }
        }
        return counts;
    }

    public long costOf(Collection<NodeLoad> nodes) {
        long cost = 0;
        for (NodeLoad node : nodes) {
            cost += kinds[node.kind()].cost();
        }
        return cost;
    }

    /** What each quota has left beside these nodes, in a new array. It is negative where they take too much. */
    public long[] roomBeside(Collection<NodeLoad> nodes) {
        long[] left = room.clone();
        nodes.forEach(node -> Charge.deduct(kinds[node.kind()].charges(), 1, left));
        return left;
    }

    /** The quotas that could run out, if each of these pods had a node of its own. At most 64, since each costs a row. */
    int[] bindingQuotas(int[] counts, long[] left) {
        double pods = IntStream.of(counts).sum();
        return left.length == 0
                ? new int[0]
                : IntStream.of(useful)
                        .boxed()
                        .flatMap(kind -> kinds[kind].charges().stream())
                        .filter(charge -> pods * (double) charge.amount() > (double) left[charge.quota()])
                        .mapToInt(Charge::quota)
                        .distinct()
                        .limit(64)
                        .toArray();
    }

    /** The share that one node takes of what a quota has left. */
    double shareOf(int quota, int kind, long[] left) {
        for (Charge charge : kinds[kind].charges()) {
            if (charge.quota() == quota) {
                return (double) charge.amount() / (double) Math.max(1, left[quota]);
            }
        }
        return 0;
    }

    /** The highest cost among the useful kinds. */
    double dearest() {
        return (double) kinds[useful[useful.length - 1]].cost();
    }

    /** A demand of zero. */
    long[] nothing() {
        return nothing;
    }

    /** What a pod costs on the kind that suits it best, by the dimension of which it takes the most. */
    double leastCostOf(int item) {
        return leastCosts[item];
    }

    /** The items that some kind holds fewer of than its size allows, such as those with anti-affinity or a zone. */
    int[] ruledItems() {
        return ruled;
    }

    /** The same items, sorted by {@link #leastCostOf}. */
    int[] largestFirst(int[] items) {
        int[] sorted = new int[items.length];
        Arrays.setAll(sorted, i -> sizeRanks[items[i]]);
        Arrays.sort(sorted);
        Arrays.setAll(sorted, i -> bySize[sorted[i]]);
        return sorted;
    }
}
