package dev.stowage.simulator.internal.plugins.podtopologyspread;

import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.internal.Counts;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.model.SpreadConstraint;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** PodTopologySpread's score: the fewer matching pods in a node's domains, the better. It reads the ScheduleAnyway constraints. */
public final class SpreadScore implements ScorePlugin {
    /** The system's defaults: hosts within a skew of 3 and zones within 5, on whichever of those labels a node has. */
    public static final SpreadScore SYSTEM_DEFAULTS = new SpreadScore(List.of(
            new SpreadConstraint(Labels.HOSTNAME, 3, 1, Selector.NOTHING, false, true, false),
            new SpreadConstraint(Labels.ZONE, 5, 1, Selector.NOTHING, false, true, false)));

    private static final int NO_DOMAIN = -1;

    private final List<SpreadConstraint> defaults;

    /** With these constraints for a pod that has none of its own. They select its siblings, whatever their own selectors. */
    public SpreadScore(List<SpreadConstraint> defaults) {
        this.defaults = List.copyOf(defaults);
    }

    @Override
    public String name() {
        return "PodTopologySpread";
    }

    @Override
    public void score(Request request, long[] scores) {
        List<SpreadConstraint> own = request.pod().shape().podRules().spread();
        if (own.isEmpty() && request.siblings().requirements().isEmpty()) {
            return;
        }
        List<SpreadConstraint> soft = (own.isEmpty() ? defaults : own)
                .stream().filter(constraint -> !constraint.required()).toList();
        if (soft.isEmpty()) {
            return;
        }
        List<String> neededKeys = own.isEmpty() && equals(SYSTEM_DEFAULTS)
                ? List.of()
                : soft.stream().map(SpreadConstraint::topologyKey).toList();
        List<NodeInfo> nodes = request.nodes();
        BitSet ranked = new BitSet(nodes.size());
        ranked.set(0, nodes.size());
        for (String key : neededKeys) {
            for (int i = 0; i < nodes.size(); i++) {
                if (!nodes.get(i).labels().has(key)) {
                    ranked.clear(i);
                }
            }
        }
        // Until they are normalised the scores are fractions, which the array holds as their bits.
        for (SpreadConstraint constraint : soft) {
            Selector selector = own.isEmpty() ? request.siblings() : constraint.selector();
            addCrowding(constraint, counts(request, constraint, selector, neededKeys), nodes, ranked, scores);
        }
        invert(scores, ranked);
    }

    /** A host's pods count whatever the constraint's policies say of the node. */
    private static Counts<String> counts(
            Request request, SpreadConstraint constraint, Selector selector, List<String> keys) {
        Topology topology = constraint.topologyKey().equals(Labels.HOSTNAME)
                ? new Topology(Labels.HOSTNAME, List.of(), NodeRules.NONE, false)
                : Topology.of(constraint, keys, request.pod().shape().nodeRules());
        return request.cluster()
                .index(new MatchingPods(topology, request.pod().namespace(), selector))
                .pods();
    }

    /** A pod weighs more where there are more domains, and a large skew waters the differences down. */
    private static void addCrowding(
            SpreadConstraint constraint, Counts<String> pods, List<NodeInfo> nodes, BitSet ranked, long[] sums) {
        String key = constraint.topologyKey();
        boolean byHost = key.equals(Labels.HOSTNAME);
        Map<String, Integer> domains = new HashMap<>();
        Function<String, Integer> countIn = pods::of;
        int[] counts = new int[nodes.size()];
        for (int i = ranked.nextSetBit(0); i >= 0; i = ranked.nextSetBit(i + 1)) {
            String domain = nodes.get(i).labels().get(key);
            int count = byHost ? pods.of(domain) : domains.computeIfAbsent(domain == null ? "" : domain, countIn);
            counts[i] = domain == null ? NO_DOMAIN : count;
        }
        double weight = StrictMath.log((byHost ? ranked.cardinality() : domains.size()) + 2);
        for (int i = ranked.nextSetBit(0); i >= 0; i = ranked.nextSetBit(i + 1)) {
            if (counts[i] != NO_DOMAIN) {
                double crowding = counts[i] * weight + (constraint.maxSkew() - 1);
                sums[i] = Double.doubleToRawLongBits(Double.longBitsToDouble(sums[i]) + crowding);
            }
        }
    }

    private static void invert(long[] scores, BitSet ranked) {
        long lowest = Long.MAX_VALUE;
        long highest = 0;
        for (int i = ranked.nextSetBit(0); i >= 0; i = ranked.nextSetBit(i + 1)) {
            scores[i] = Math.round(Double.longBitsToDouble(scores[i]));
            lowest = Math.min(lowest, scores[i]);
            highest = Math.max(highest, scores[i]);
        }
        for (int i = ranked.nextSetBit(0); i >= 0; i = ranked.nextSetBit(i + 1)) {
            scores[i] = highest == 0 ? MAX_SCORE : MAX_SCORE * (highest + lowest - scores[i]) / highest;
        }
    }
}
