package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.NewNode;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a {@link Packer} has made of its classes. It holds the final state of the new nodes, so it outlives a rollback. */
public final class Packed {
    /** More pods of the highest priority, then of the next, and so on. */
    public static final Comparator<Packed> MOST_PODS_FIRST = (a, b) -> a.shortOf(b, Integer.MIN_VALUE);

    /** The most pods; then the lower cost; then fewer nodes. */
    public static final Comparator<Packed> BEST_FIRST =
            MOST_PODS_FIRST.thenComparingLong(Packed::cost).thenComparingInt(Packed::nodes);

    /** A pod of the class with this number goes to a node: the new one at this position, or an existing one. */
    public record Step(PodInfo pod, int podClass, String node, int position) {
        public static final int EXISTING = -1;
    }

    /** Steps for so many pods of one class, from its {@code first} on, that go to the same node. */
    record Run(int podClass, int first, int count, String node, int position) {}

    private final List<PodClass> classes;
    private final List<Run> runs;
    private final Lazy<List<Step>> steps = Lazy.of(this::listSteps);
    private final List<NodeKind> kinds;
    private final List<NodeInfo> nodes;
    private final DraSnapshot dra;
    private final List<Optional<Verdict>> doubts;
    private final int[] placed;
    private final int allPlaced;

    Packed(
            List<PodClass> classes,
            List<Run> runs,
            List<NodeKind> kinds,
            List<NodeInfo> nodes,
            DraSnapshot dra,
            List<Optional<Verdict>> doubts) {
        this.classes = classes;
        this.runs = runs;
        this.kinds = kinds;
        this.nodes = nodes;
        this.dra = dra;
        this.doubts = doubts;
        placed = new int[classes.size()];
        runs.forEach(run -> placed[run.podClass()] += run.count());
        allPlaced = IntStream.of(placed).sum();
    }

    /** How many pods fewer than the other this places, at the highest priority where they differ, down to the one given. */
    public int shortOf(Packed other, int lowestPriority) {
        NavigableMap<Integer, Integer> byPriority = new TreeMap<>();
        for (int i = 0; i < placed.length; i++) {
            if (placed[i] != other.placed[i]) {
                byPriority.merge(classes.get(i).sample().priority(), other.placed[i] - placed[i], Integer::sum);
            }
        }
        return byPriority.tailMap(lowestPriority, true).descendingMap().values().stream()
                .filter(difference -> difference != 0)
                .findFirst()
                .orElse(0);
    }

    /** The better of the two; this one if neither is. */
    public Packed orBetter(Packed other) {
        return BEST_FIRST.compare(other, this) < 0 ? other : this;
    }

    /** In an order in which each passes the filters, when a new node is added just before its first pod. */
    public List<Step> steps() {
        return steps.get();
    }

    private List<Step> listSteps() {
        List<Step> all = new ArrayList<>(allPlaced);
        runs.forEach(run -> all.addAll(stepsOf(run)));
        return Collections.unmodifiableList(all);
    }

    private List<Step> stepsOf(Run run) {
        List<Step> own = new ArrayList<>(run.count());
        podsOf(run).forEach(pod -> own.add(new Step(pod, run.podClass(), run.node(), run.position())));
        return own;
    }

    private List<PodInfo> podsOf(Run run) {
        return classes.get(run.podClass()).pods(run.first(), run.count());
    }

    public Vector<Assignment> assignments() {
        Assignment[] all = new Assignment[allPlaced];
        int count = 0;
        for (Run run : runs) {
            PodClass podClass = classes.get(run.podClass());
            for (int i = 0; i < run.count(); i++) {
                all[count++] = new Assignment(podClass.pod(run.first() + i), run.node());
            }
        }
        return Vector.of(all);
    }

    public int placed() {
        return allPlaced;
    }

    public int placed(int podClass) {
        return placed[podClass];
    }

    public int nodes() {
        return kinds.size();
    }

    /** The kind of each new node, by position. */
    public List<NodeKind> kinds() {
        return kinds;
    }

    /** On the scale of {@link NodeKind#cost}. */
    public long cost() {
        return kinds.stream().mapToLong(NodeKind::cost).sum();
    }

    /** The steps that put a pod on each new node, by position. */
    public List<List<Step>> stepsByNode() {
        return byNewNode(this::stepsOf);
    }

    private <T> List<List<T>> byNewNode(Function<Run, List<T>> contents) {
        List<List<T>> byNode =
                Stream.<List<T>>generate(ArrayList::new).limit(nodes()).toList();
        for (Run run : runs) {
            if (run.position() != Step.EXISTING) {
                byNode.get(run.position()).addAll(contents.apply(run));
            }
        }
        return byNode;
    }

    /** By position. */
    public Vector<NewNode> newNodes() {
        List<List<PodInfo>> byNode = byNewNode(this::podsOf);
        return Vector.tabulate(
                nodes(),
                i -> new NewNode(
                        nodes.get(i),
                        kinds.get(i).offering(),
                        Vector.ofAll(byNode.get(i)),
                        DeviceCount.on(nodes.get(i), dra),
                        1));
    }

    /** Why it proves nothing that no new node took a class's next pod, if so. */
    Optional<Verdict> doubt(int podClass) {
        return doubts.get(podClass);
    }
}
