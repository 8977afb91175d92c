package dev.stowage.estimator.internal.packing;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.offerings.Costs;
import dev.stowage.estimator.internal.offerings.Limits;
import dev.stowage.estimator.internal.offerings.MinValues;
import dev.stowage.estimator.internal.offerings.Shortlist;
import dev.stowage.estimator.internal.offerings.Topologies;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The pods that ask for a new node, measured against the nodes that some groups offer. Classes are known by their
 * number in {@link #classes}. It works on a snapshot that it has to itself, on one thread, and leaves it as it was.
 */
public final class PackingProblem {
    private final ClusterSnapshot snapshot;
    private final List<NodeGroup> groups;
    private final Backlog backlog;
    private final Settings settings;
    private final List<NodeInfo> existing;
    private final SchedulerPluginRunner runner;
    private final Limits limits;
    private final List<KindSet> sets;
    private final Dimensions dimensions;
    private final List<NodeKind> kinds = new ArrayList<>();
    private final BitSet admitted = new BitSet();

    private PackingProblem(
            ClusterSnapshot snapshot,
            Backlog backlog,
            List<NodeGroup> groups,
            Shortlist.Scope scope,
            Settings settings) {
        this.snapshot = snapshot;
        this.groups = groups;
        this.backlog = backlog;
        this.settings = settings;
        existing = snapshot.listNodeInfos();
        runner = MinValues.addTo(settings.runner(), groups, existing);
        limits = new Limits(groups, settings.limiter(), existing);
        List<PodInfo> samples = classes().stream().map(PodClass::sample).toList();
        Shortlist shortlist = new Shortlist(groups, samples, scope, limits, runner());
        long[][] requests = Dimensions.requests(samples, shortlist.resources(), runner());
        sets = IntStream.range(0, shortlist.sets().size())
                .mapToObj(i -> new KindSet(i, shortlist.sets().get(i), snapshot, runner(), classes(), requests))
                .toList();
        Cycles cycles = new Cycles(snapshot, runner(), samples.size());
        sets.forEach(set -> set.measure(cycles, this::hasFixedMinimum));
        dimensions = new Dimensions(shortlist.resources(), requests, sets, Exclusions.of(samples, snapshot, runner()));
        addKinds();
    }

    /** The snapshot has the backlog's placed pods in it. */
    public static PackingProblem of(
            ClusterSnapshot snapshot,
            Backlog backlog,
            List<NodeGroup> groups,
            Shortlist.Scope scope,
            Settings settings) {
        PackingProblem problem = new PackingProblem(snapshot, backlog, groups, scope, settings);
        return problem.mayHaveDroppedTooMuch()
                ? new PackingProblem(snapshot, backlog, groups, Shortlist.Scope.OFFERING, settings)
                : problem;
    }

    /** A volume, for one, may select nodes by any label. No pod goes without a node for the sake of the shortlist. */
    private boolean mayHaveDroppedTooMuch() {
        return sets.size()
                        < groups.stream()
                                .mapToInt(group -> group.offerings().size())
                                .sum()
                && IntStream.range(0, classes().size())
                        .anyMatch(i -> !admitted.get(i) && sets.stream().anyMatch(set -> set.refusesUnseen(i)));
    }

    private void addKinds() {
        Costs costs = new Costs(sets.stream()
                .flatMap(set -> set.entries().stream())
                .map(Shortlist.Entry::offering)
                .toList());
        Map<NodeGroup, GrowingGroup> growing = new HashMap<>();
        groups.forEach(group -> growing.put(group, new GrowingGroup(group, growing.size(), existing, snapshot)));
        Map<Object, GrowingGroup.Zone> zones = new HashMap<>();
        for (KindSet set : sets) {
            for (Shortlist.Entry entry : set.entries()) {
                GrowingGroup group = requireNonNull(growing.get(entry.offering().group()));
                Optional<String> name = entry.offering().zone();
                GrowingGroup.Zone zone = zones.computeIfAbsent(
                        List.of(group, name), unused -> new GrowingGroup.Zone(group, zones.size(), name));
                kinds.add(new NodeKind(kinds.size(), entry, set, zone, costs, dimensions));
            }
            IntStream.range(0, classes().size()).filter(i -> set.mostOf(i) > 0).forEach(admitted::set);
        }
    }

    /**
     * Whether a spread that stops a lone new node stops every new node at the same count. It does when the emptiest
     * domain is one that gets no new pods: more new nodes can then only lower the minimum.
     */
    private boolean hasFixedMinimum(PodInfo pod) {
        return backlog.curableNodes().isEmpty()
                && runner().filtersFor(pod).stream().allMatch(BuiltInFilter.class::isInstance)
                && pod.shape().podRules().spread().stream().allMatch(constraint -> constraint.minDomains() == 1)
                && (sets.size() == 1 || Topologies.spreadOver(pod).stream().allMatch(Labels.HOSTNAME::equals));
    }

    public ClusterSnapshot snapshot() {
        return snapshot;
    }

    public Settings settings() {
        return settings;
    }

    public SchedulerPluginRunner runner() {
        return runner;
    }

    public Backlog backlog() {
        return backlog;
    }

    public List<PodClass> classes() {
        return backlog.classes();
    }

    public List<NodeGroup> groups() {
        return groups;
    }

    public Limits limits() {
        return limits;
    }

    public Dimensions dimensions() {
        return dimensions;
    }

    /** By set, and within a set the cheapest first. */
    public List<NodeKind> kinds() {
        return kinds;
    }

    public List<NodeKind> kindsOf(NodeGroup group) {
        return kinds.stream().filter(kind -> kind.group().equals(group)).toList();
    }

    /** Whether some new node might take a pod of the class. */
    public boolean admits(int podClass) {
        return admitted.get(podClass);
    }

    /** Whether a packing leaves out a pod that some node might take. */
    public boolean leavesPodsOut(Packed packed) {
        return IntStream.range(0, classes().size())
                .anyMatch(i ->
                        packed.placed(i) < classes().get(i).size() && (admits(i) || backlog.roomOnExisting(i) > 0));
    }

    List<KindSet> sets() {
        return sets;
    }
}
