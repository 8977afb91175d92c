package dev.stowage.estimator.internal.mix;

import dev.stowage.estimator.internal.offerings.Charge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Improves a packing by exchanging a few nodes at a time for cheaper ones. The new nodes are chosen first, by sums, to
 * have just enough room together with what some neighbours have free; {@link Reseating} then finds the pods their places.
 */
final class Exchange {
    private static final int MOST_REPLACED = 3;
    private static final int NEIGHBOURS = 3;
    private static final int DRAWS_OF_REPLACEMENTS = 4;
    private static final int MOST_DRAWS_OF_NODES = 16;
    private static final int MOST_DRAWS_OF_KINDS = 8;

    /** A little more cost now can lead to less later: up to this share of an average node's, above the lowest so far. */
    private static final double UPHILL = 0.05;
    /** It gives up after half its budget without a gain, but not before so many operations. */
    private static final long LEAST_PATIENCE = 2_000_000;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Node(NodeLoad load, long[] used, double waste) {}

    private final MixProblem problem;
    private final ShadowPrices prices;
    private final SplittableRandom random;
    /** The useful kinds of each set, cheapest first. */
    private final int[][] kindsBySet;

    private final double[] efficiency;
    private final List<Node> nodes = new ArrayList<>();
    private final long[] room;
    private long cost;
    private long work;

    Exchange(MixProblem problem, ShadowPrices prices, List<NodeLoad> start, int seed) {
        this.problem = problem;
        random = new SplittableRandom(seed);
        this.prices = prices;
        kindsBySet = new int
                [1
                        + IntStream.range(0, problem.kinds())
                                .map(kind -> problem.kind(kind).set())
                                .max()
                                .orElseThrow()][0];
        IntStream.of(problem.useful())
                .boxed()
                .collect(Collectors.groupingBy(kind -> problem.kind(kind).set()))
                .forEach((set, kinds) -> kindsBySet[set] =
                        kinds.stream().mapToInt(Integer::intValue).toArray());
        efficiency = new double[problem.kinds()];
        IntStream.of(problem.useful()).forEach(kind -> efficiency[kind] = prices.mostWorth(kind) / prices.costOf(kind));
        room = problem.roomBeside(List.of());
        start.forEach(this::add);
    }

    /** The cheapest packing that it comes across, until the work is done or the cost is down to the target. */
    List<NodeLoad> improve(long budget, double target) {
        List<NodeLoad> best = loads();
        long lowest = cost;
        long patience = Math.max(LEAST_PATIENCE, budget / 2);
        for (long lastGain = 0; work < budget && work - lastGain < patience && (double) lowest > target; ) {

            // Where few kinds make the steps in cost large, the way to less can lead higher up.
            double uphill = UPHILL * random.nextDouble() * Math.max(1, 80.0 / problem.useful().length);
            attempt(lowest + (long) (uphill * (double) lowest / nodes.size()));
            if (cost < lowest) {
                lowest = cost;
                best = loads();
                lastGain = work;
                work += nodes.size();
            }
        }
        return best;
    }

    private List<NodeLoad> loads() {
        return nodes.stream().map(Node::load).toList();
    }

    private void attempt(long mostCost) {
        int replaced = 1 + random.nextInt(Math.min(MOST_REPLACED, nodes.size()));
        int drawn = Math.min(nodes.size(), replaced + NEIGHBOURS);
        for (int i = 0; i < drawn; i++) {
            Collections.swap(nodes, nodes.size() - 1 - i, draw(nodes.size() - i, i == 0 || i >= replaced));
        }
        List<Node> chosen = nodes.subList(nodes.size() - drawn, nodes.size());
        List<Node> staying = chosen.subList(0, drawn - replaced);
        List<Node> leaving = chosen.subList(drawn - replaced, drawn);

        long[] demand = new long[problem.width()];
        long[] lacking = new long[demand.length];
        for (int k = 0; k < demand.length; k++) {
            for (Node node : chosen) {
                demand[k] += node.used()[k];
            }
            lacking[k] = demand[k];
            for (Node node : staying) {
                lacking[k] -= problem.kind(node.load().kind()).capacity()[k];
            }
        }
        long affordable = Math.max(mostCost, cost) - cost;
        long[] quotas = room.clone();
        for (Node node : leaving) {
            affordable += problem.kind(node.load().kind()).cost();
            Charge.deduct(problem.kind(node.load().kind()).charges(), -1, quotas);
        }
        work += 300 + quotas.length;
        for (int tries = DRAWS_OF_REPLACEMENTS; tries > 0; tries--) {
            List<NodeLoad> others = replacements(leaving, lacking.clone(), affordable, quotas.clone());
            if (others != null) {
                reseat(chosen, staying, leaving, others, demand);
                return;
            }
        }
    }

    /** A position below the limit, and if asked for, that of the most wasteful among a few. */
    private int draw(int limit, boolean wasteful) {
        int best = random.nextInt(limit);
        for (int draws = wasteful ? random.nextInt(1 + Math.min(MOST_DRAWS_OF_NODES, limit / 2)) : 0;
                draws > 0;
                draws--) {
            int other = random.nextInt(limit);
            best = nodes.get(other).waste() > nodes.get(best).waste() ? other : best;
        }
        return best;
    }

    /** Empty nodes, drawn at random, that make up what is lacking for no more than the cost; or null if the draw fails. */
    private @Nullable List<NodeLoad> replacements(List<Node> leaving, long[] lacking, long affordable, long[] quotas) {
        List<NodeLoad> others = new ArrayList<>();
        long left = affordable;
        int count = 1 + random.nextInt(leaving.size() + 1);
        while (others.size() < count && (!MixProblem.fits(lacking, problem.nothing()) || random.nextInt(4) == 0)) {
            int[] kinds = kindsLike(leaving.get(others.size() % leaving.size()));
            int kind = others.size() == count - 1 ? anyThatCovers(lacking, kinds, left) : anyThatPays(kinds, left);
            if (kind < 0 || !Charge.fit(problem.kind(kind).charges(), quotas)) {
                return null;
            }
            others.add(new NodeLoad(kind, new int[0]));
            left -= problem.kind(kind).cost();
            Charge.deduct(problem.kind(kind).charges(), 1, quotas);
            for (int k = 0; k < lacking.length; k++) {
                lacking[k] -= problem.kind(kind).capacity()[k];
            }
        }
        return others;
    }

    /** Mostly the kinds of the node's own set, which take the same pods. */
    private int[] kindsLike(Node node) {
        int[] own = kindsBySet[problem.kind(node.load().kind()).set()];
        if (own.length > 0 && random.nextInt(5) > 0) {
            return own;
        }
        return kindsBySet[
                problem.kind(problem.useful()[random.nextInt(problem.useful().length)])
                        .set()];
    }

    private int anyThatCovers(long[] lacking, int[] kinds, long most) {
        int chosen = -1;
        for (int i = 0, found = 0; i < kinds.length && problem.kind(kinds[i]).cost() <= most; i++) {
            work += 4;
            if (MixProblem.fits(lacking, problem.kind(kinds[i]).capacity()) && random.nextInt(++found) == 0) {
                chosen = kinds[i];
            }
        }
        return chosen;
    }

    /** The most efficient among a few that are affordable. */
    private int anyThatPays(int[] kinds, long most) {
        int affordable = 0;
        while (affordable < kinds.length && problem.kind(kinds[affordable]).cost() <= most) {
            affordable++;
        }
        work += 40 + affordable;
        int chosen = -1;
        for (int draws = affordable == 0 ? 0 : 1 + random.nextInt(MOST_DRAWS_OF_KINDS); draws > 0; draws--) {
            int kind = kinds[random.nextInt(affordable)];
            chosen = chosen < 0 || efficiency[kind] > efficiency[chosen] ? kind : chosen;
        }
        return chosen;
    }

    private void reseat(
            List<Node> chosen, List<Node> staying, List<Node> leaving, List<NodeLoad> others, long[] demand) {
        List<NodeLoad> fleet = new ArrayList<>();
        staying.forEach(node -> fleet.add(node.load()));
        fleet.addAll(others);
        if (fleet.isEmpty()) {
            return;
        }
        int[] displaced = problem.largestFirst(itemsOf(leaving));
        Reseating reseating = new Reseating(problem, fleet, demand, random);
        reseating.with(displaced).ifPresent(seated -> {
            chosen.forEach(node -> count(node.load(), -1));
            chosen.clear();
            seated.forEach(this::add);
        });
        work += reseating.work() + 200 + 20L * displaced.length;
    }

    private static int[] itemsOf(List<Node> nodes) {
        int[] all = new int[0];
        for (Node node : nodes) {
            int[] own = node.load().items();
            all = Arrays.copyOf(all, all.length + own.length);
            System.arraycopy(own, 0, all, all.length - own.length, own.length);
        }
        return all;
    }

    /** With the cheapest kind that holds its pods. */
    private void add(NodeLoad given) {
        NodeLoad load = problem.cheapestFor(given.items(), room)
                .filter(other -> problem.kind(other.kind()).cost()
                        < problem.kind(given.kind()).cost())
                .orElse(given);
        work += 2L * problem.useful().length + 20L * given.items().length;
        nodes.add(
                new Node(load, problem.sumOf(load.items()), prices.costOf(load.kind()) - load.worth(prices.values())));
        count(load, 1);
    }

    private void count(NodeLoad load, int change) {
        cost += change * problem.kind(load.kind()).cost();
        Charge.deduct(problem.kind(load.kind()).charges(), change, room);
    }
}
