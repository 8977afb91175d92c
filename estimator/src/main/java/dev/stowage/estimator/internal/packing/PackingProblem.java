package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.PodOrderer;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.model.AffinityTerm;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.SpreadConstraint;
import io.vavr.collection.Seq;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The classes of pods that a new node of one group could take, measured against that node. Classes are known by their
 * number in {@link #classes}. It works on a snapshot that it has to itself, on one thread.
 */
public final class PackingProblem {
    private final ClusterSnapshot snapshot;
    private final NodeGroup group;
    private final Settings settings;
    private final StepBudget budget;
    private final Optional<Limiter.Room> room;
    private final Leftovers neverFit = new Leftovers();
    private final List<PodClass> classes = new ArrayList<>();
    private final Set<PodClass> refusedInSomeZone = new HashSet<>();
    private final Dimensions dimensions;
    private final int[] perNode;
    private final List<String> names = new ArrayList<>();
    private int lastNumber;

    public PackingProblem(ClusterSnapshot snapshot, NodeGroup group, List<PodClass> candidates, Settings settings) {
        this.snapshot = snapshot;
        this.group = group;
        this.settings = settings;
        budget = new StepBudget(settings.stepBudget());
        room = Limiter.all(List.of(Limiter.groupSize(), settings.limiter())).roomFor(group, snapshot.listNodeInfos());
        screen(candidates);
        dimensions = snapshot.tryOut(() -> {
            List<NodeInfo> fresh = group.templates()
                    .zipWithIndex((template, i) -> template.addTo(snapshot, runner(), nodeName(i)))
                    .toJavaList();
            return Dimensions.of(classes.stream().map(PodClass::sample).toList(), fresh, snapshot, runner());
        });
        perNode = IntStream.range(0, classes.size()).map(this::mostOnOneNode).toArray();
    }

    /** Sets aside the classes that an empty node refuses for good in every zone. */
    private void screen(List<PodClass> candidates) {
        List<List<Refusal>> refusals = candidates.stream()
                .<List<Refusal>>map(unused -> new ArrayList<>(1))
                .toList();
        for (NodeTemplate template : group.templates()) {
            Fork fork = snapshot.fork();
            try (fork) {
                NodeInfo node = template.addTo(snapshot, runner(), nodeName(0));
                for (int i = 0; i < candidates.size(); i++) {
                    SchedulingCycle cycle =
                            runner().startCycle(snapshot, candidates.get(i).sample());
                    Verdict verdict = cycle.filter(node);
                    if (!verdict.fits() && (verdict.isLasting() || verdict.outcome() != Verdict.Outcome.REJECTED)) {
                        refusals.get(i).add(Refusal.explaining(verdict, node, cycle));
                    }
                }
            }
        }
        for (int i = 0; i < candidates.size(); i++) {
            if (refusals.get(i).size() < group.templates().size()) {
                classes.add(candidates.get(i));
                if (!refusals.get(i).isEmpty()) {
                    refusedInSomeZone.add(candidates.get(i));
                }
            } else {
                neverFit.add(
                        candidates.get(i).pods(),
                        Refusal.mostTelling(
                                refusals.get(i),
                                runner().filtersFor(candidates.get(i).sample())),
                        Unplaced.Cause.NEVER_FITS);
            }
        }
    }

    /** An upper bound on the pods of a class that any one new node can hold, found by filling an empty one where rules may bind before size does. */
    private int mostOnOneNode(int podClass) {
        PodClass pods = classes.get(podClass);
        int bySize = dimensions.bySize(podClass);
        if (!isBoundByTrial(pods.sample())) {
            return bySize;
        }
        int tried = Math.min(bySize, pods.size());
        int most = group.templates()
                .map(template -> snapshot.tryOut(() -> {
                    String node =
                            template.addTo(snapshot, runner(), nodeName(0)).name();
                    for (int count = 0; count < tried; count++) {
                        Verdict verdict =
                                runner().schedulePod(snapshot, pods.pods().get(count), node);
                        if (!verdict.fits()) {
                            return verdict.isLasting()
                                            || (verdict.outcome() == Verdict.Outcome.REJECTED
                                                    && hasFixedMinimum(pods.sample(), count))
                                    ? count
                                    : tried;
                        }
                    }
                    return tried;
                }))
                .max()
                .get();
        return most < tried ? Math.max(1, most) : bySize;
    }

    /** Not with affinity, since an empty node is then not the best case. */
    private static boolean isBoundByTrial(PodInfo pod) {
        PodRules rules = pod.shape().podRules();
        return rules.affinity().isEmpty()
                && !(pod.shape().hostPorts().isEmpty()
                        && pod.volumes().isEmpty()
                        && rules.antiAffinity().isEmpty()
                        && rules.spread().isEmpty());
    }

    /**
     * Whether a spread that stopped a lone node at this count stops every new node there. It does when the emptiest
     * domain is one that gets no new pods: more new nodes in the same zone can then only lower the minimum.
     */
    private boolean hasFixedMinimum(PodInfo pod, int count) {
        boolean onlyOwnPlugins = runner().filtersFor(pod).stream().allMatch(BuiltInFilter.class::isInstance);
        return count > 0
                && onlyOwnPlugins
                && group.templates().size() == 1
                && pod.shape().podRules().spread().stream().allMatch(constraint -> constraint.minDomains() == 1);
    }

    /** Packs, and adds what was set aside here and before. */
    public GroupEstimate solve(PackingStrategy strategy, Seq<Unplaced> hopeless) {
        Packed packed = strategy.pack(this);
        Leftovers left = new Leftovers();
        hopeless.forEach(left::add);
        left.addAll(neverFit);
        left.addAll(packed.left());
        return new GroupEstimate(
                group,
                packed.lowerBound(),
                packed.newNodes(),
                packed.placements(),
                left.unplaced(),
                left.notEvaluated());
    }

    /** The name of the new node at this position, counted from 0. Names that the cluster has are passed over. */
    public String nodeName(int position) {
        while (names.size() <= position) {
            String name = group.newNodeName(++lastNumber);
            if (snapshot.getNodeInfo(name).isEmpty()) {
                names.add(name);
            }
        }
        return names.get(position);
    }

    /** A proven minimum of nodes for so many pods of each class. */
    public int lowerBound(int[] counts) {
        int bound = dimensions.lowerBound(counts);
        for (int i = 0; i < counts.length; i++) {
            bound = counts[i] == 0 ? bound : Math.max(bound, (counts[i] - 1) / perNode(i) + 1);
        }
        return bound;
    }

    /** The classes with their sizes, for a {@link PodOrderer}. */
    List<PodOrderer.Size> sizes() {
        List<double[]> shares = IntStream.range(0, classes.size())
                .mapToObj(dimensions::sharesOf)
                .toList();
        double[] nodesNeeded = new double[dimensions.width()];
        for (int i = 0; i < classes.size(); i++) {
            for (int k = 0; k < shares.get(i).length; k++) {
                nodesNeeded[k] += shares.get(i)[k] * classes.get(i).size();
            }
        }
        return IntStream.range(0, classes.size())
                .mapToObj(i -> {
                    double[] share = shares.get(i);
                    double scarce = IntStream.range(0, share.length)
                            .mapToDouble(k -> share[k] * nodesNeeded[k])
                            .sum();
                    return new PodOrderer.Size(
                            classes.get(i),
                            Arrays.stream(share).sum(),
                            Arrays.stream(share).max().orElse(0),
                            scarce,
                            perNode[i] < dimensions.bySize(i) ? OptionalInt.of(perNode[i]) : OptionalInt.empty());
                })
                .toList();
    }

    /** Whether the group spans zones, and the pods need room in particular ones or in all. */
    boolean mindsZone(PodClass pods) {
        PodRules rules = pods.sample().shape().podRules();
        Stream<String> topologies = Stream.concat(
                rules.spread().stream().filter(SpreadConstraint::required).map(SpreadConstraint::topologyKey),
                rules.antiAffinity().stream().map(AffinityTerm::topologyKey));
        return refusedInSomeZone.contains(pods)
                || (group.templates().size() > 1 && !topologies.allMatch(Labels.HOSTNAME::equals));
    }

    /** An upper bound on the pods of a class that one node can hold; at least 1. */
    public int perNode(int podClass) {
        return Math.max(1, perNode[podClass]);
    }

    public List<PodClass> classes() {
        return classes;
    }

    public Dimensions dimensions() {
        return dimensions;
    }

    public ClusterSnapshot snapshot() {
        return snapshot;
    }

    public NodeGroup group() {
        return group;
    }

    public SchedulerPluginRunner runner() {
        return settings.runner();
    }

    PodOrderer orderer() {
        return settings.orderer();
    }

    public StepBudget budget() {
        return budget;
    }

    /** The limit that forbids another node when there are so many new ones already, if any does. */
    public Optional<String> limitAt(int newNodes) {
        return room.filter(allowed -> newNodes >= allowed.nodes()).map(Limiter.Room::limit);
    }
}
