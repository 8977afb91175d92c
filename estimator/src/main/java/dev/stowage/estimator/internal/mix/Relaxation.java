package dev.stowage.estimator.internal.mix;

import dev.stowage.estimator.internal.offerings.Charge;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The cheapest cover of the wanted pods by fractions of loaded nodes, by column generation: solve over the loads known,
 * price the items, and look for loads that are worth more than they cost.
 */
final class Relaxation {
    /** With more items than this, the programme is too slow to be worth it. */
    static final int MOST_ITEMS = 400;

    private static final int ENOUGH_FOR_A_ROUND = 5;
    private static final long STEPS_FOR_A_LOAD = 1_000;
    private static final long STEPS_FOR_A_PROOF = 20_000_000;

    /** A load must beat its cost by this share to be worth another round. */
    private static final double GAIN = 1e-4;

    /** What it costs to leave a pod out, in the dearest nodes. */
    private static final double PENALTY = 100;

    /** A load, and how many nodes of it the optimum has. */
    record Use(NodeLoad load, double nodes) {}

    private final MixProblem problem;
    private final int[] wanted;
    private final long[] room;
    private final int[] items;
    private final int[] quotas;
    private final LinearProgram program;
    private final Set<NodeLoad> loads = new LinkedHashSet<>();
    private final double[] prices;
    private long work;

    /** It starts from the known loads, less the pods that are not wanted. */
    Relaxation(MixProblem problem, int[] wanted, long[] room, Collection<NodeLoad> known) {
        this.problem = problem;
        this.wanted = wanted.clone();
        this.room = room.clone();
        items = IntStream.range(0, wanted.length)
                .filter(item -> wanted[item] > 0)
                .toArray();
        quotas = problem.bindingQuotas(wanted, room);
        double[] demands = new double[items.length + quotas.length];
        Arrays.setAll(demands, row -> row < items.length ? wanted[items[row]] : -1);
        program = new LinearProgram(demands, PENALTY);
        prices = new double[wanted.length];
        known.forEach(load -> add(load.cappedAt(wanted)));
        solve();
    }

    private boolean add(NodeLoad load) {
        work += 100 + 10L * load.items().length;
        if (load.items().length == 0 || !Charge.fit(problem.kind(load.kind()).charges(), room) || !loads.add(load)) {
            return false;
        }
        double[] amounts = new double[items.length + quotas.length];
        for (int item : load.items()) {
            amounts[Arrays.binarySearch(items, item)]++;
        }
        for (int i = 0; i < quotas.length; i++) {
            amounts[items.length + i] = -problem.shareOf(quotas[i], load.kind(), room);
        }
        program.add((double) problem.kind(load.kind()).cost() / problem.dearest(), amounts);
        return true;
    }

    private void solve() {
        program.solve();
        IntStream.range(0, items.length).forEach(row -> prices[items[row]] = program.priceOf(row));
    }

    /** Improves the cover until no load helps, or so many rounds or so much work are done. */
    void improve(int rounds, long budget) {
        for (int round = 0; round < rounds && work() < budget && addPromising(); round++) {
            solve();
        }
    }

    /** Looks for loads that pay, first among those that differ little from the ones in use, which is the cheapest way. */
    private boolean addPromising() {
        NodeFiller filler = new NodeFiller(problem, wanted, prices);
        int added = 0;
        for (Use use : uses()) {
            added += addIfItPays(filler.improve(use.load()));
        }
        added = added >= ENOUGH_FOR_A_ROUND ? added : added + addFromEachKind(filler);
        work += filler.work();
        return added > 0;
    }

    /** Fills a node of each kind, and then searches those that promise the most. Returns how many loads it added. */
    private int addFromEachKind(NodeFiller filler) {
        Map<Integer, Double> promise = new HashMap<>();
        int added = 0;
        for (int kind : problem.useful()) {
            NodeLoad load = filler.fill(kind);
            promise.put(kind, load.worth(prices) / priceOf(kind));
            added += addIfItPays(load);
        }
        List<Integer> kinds = IntStream.of(problem.useful())
                .boxed()
                .sorted(Comparator.comparing(promise::get, Comparator.reverseOrder()))
                .toList();
        for (int i = 0; i < kinds.size() && added < 1 + items.length / 4; i++) {
            Knapsack knapsack = new Knapsack(problem, kinds.get(i), prices, wanted);
            for (NodeLoad load : knapsack.worthMoreThan(priceOf(kinds.get(i)) * (1 + GAIN), STEPS_FOR_A_LOAD)) {
                added += add(load) ? 1 : 0;
            }
            work += knapsack.work();
        }
        return added;
    }

    private int addIfItPays(NodeLoad load) {
        return load.worth(prices) > priceOf(load.kind()) * (1 + GAIN) && add(load.cappedAt(wanted)) ? 1 : 0;
    }

    private double priceOf(int kind) {
        double price = (double) problem.kind(kind).cost() / problem.dearest();
        for (int i = 0; i < quotas.length; i++) {
            price += program.priceOf(items.length + i) * problem.shareOf(quotas[i], kind, room);
        }
        return price;
    }

    /**
     * A proven minimum of the cost, whether or not the search converged. If no node holds more than {@code r} times its
     * cost at the present prices, then all the pods together cost at least their price over {@code r}.
     */
    double lowerBound() {
        double ratio = IntStream.of(problem.useful())
                .mapToDouble(kind -> new Knapsack(problem, kind, prices, wanted)
                                .upperBound(STEPS_FOR_A_PROOF / problem.useful().length)
                        / (double) problem.kind(kind).cost())
                .max()
                .orElseThrow();
        return IntStream.of(items)
                        .mapToDouble(item -> prices[item] * wanted[item])
                        .sum()
                / ratio;
    }

    /** The most used first. */
    List<Use> uses() {
        double[] solution = program.solution();
        List<NodeLoad> all = List.copyOf(loads);
        return IntStream.range(0, solution.length)
                .filter(i -> solution[i] > 1e-5)
                .mapToObj(i -> new Use(all.get(i), solution[i]))
                .sorted(Comparator.comparingDouble(use -> -use.nodes()))
                .toList();
    }

    /** The loads that the optimum uses or nearly does, for a next relaxation to start from. */
    List<NodeLoad> nearlyPaying() {
        return loads.stream()
                .filter(load -> load.worth(prices) >= 0.98 * priceOf(load.kind()))
                .toList();
    }

    long work() {
        return work + program.work();
    }
}
