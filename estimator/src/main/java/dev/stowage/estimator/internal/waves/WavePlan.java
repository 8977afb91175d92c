package dev.stowage.estimator.internal.waves;

import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.NewNodeNames;
import dev.stowage.estimator.internal.offerings.Costs;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.FrozenSnapshot;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Some waves of new nodes, and what each trial makes of them. A trial is played only when it is asked for. */
public final class WavePlan {

    /** A node of a wave. Each group's names count up through the waves. */
    public record Arrival(String name, Offering offering) {}

    /** A trial in which pods are stranded, by its position among the trials, and what a packing adds for them. */
    record Need(int position, Trial trial, WaveSearch.Packing packing) {

        Vector<Offering> offerings() {
            return packing.nodes().map(NewNode::offering);
        }

        /** Of playing the trial on those nodes. */
        long effort() {
            return Effort.ofPlaying(trial, packing.nodes().size());
        }
    }

    /** What all the plans of one search share. */
    private record Shared(ClusterSnapshot cluster, Function<Trial, WaveSearch.Packing> packer, Effort effort) {}

    private final Shared shared;
    private final @Nullable WavePlan before;
    private final Vector<Vector<Arrival>> waves;
    private final Vector<Lazy<Trial>> trials;
    private final Vector<Lazy<Optional<Need>>> needs;

    private WavePlan(
            Shared shared, @Nullable WavePlan before, Vector<Vector<Arrival>> waves, Vector<Lazy<Trial>> trials) {
        this.shared = shared;
        this.before = before;
        this.waves = waves;
        this.trials = trials;
        needs = Vector.range(0, trials.size()).map(position -> Lazy.of(() -> needAt(position)));
    }

    /** The plan before any wave. */
    static WavePlan empty(
            FrozenSnapshot cluster,
            Vector<Lazy<Trial>> trials,
            Function<Trial, WaveSearch.Packing> packer,
            Effort effort) {

        return new WavePlan(new Shared(cluster.open(), packer, effort), null, Vector.empty(), trials);
    }

    public Vector<Vector<Arrival>> waves() {
        return waves;
    }

    /** The trial in the queue's own order, whose bindings an answer shows. */
    public Trial shown() {
        return trials.head().get();
    }

    /** A packing of the pods that were stranded before any wave. */
    public Vector<NewNode> firstPacking() {
        return upTo(0).need().map(need -> need.packing().nodes()).orElse(Vector.empty());
    }

    Vector<Offering> offeringsIn(int wave) {
        return waves.get(wave).map(Arrival::offering);
    }

    /** With one more wave, unless it is empty. */
    WavePlan then(Vector<Offering> offerings) {
        if (offerings.isEmpty()) {
            return this;
        }
        Vector<Arrival> wave = named(offerings);
        return new WavePlan(
                shared,
                this,
                waves.append(wave),
                trials.map(trial -> Lazy.of(() -> {
                    shared.effort().spendOnPlaying(trial.get(), wave.size());
                    return trial.get().after(wave);
                })));
    }

    private Vector<Arrival> named(Vector<Offering> offerings) {
        Set<String> earlier = waves.flatMap(wave -> wave.map(Arrival::name)).toJavaSet();
        NewNodeNames names = new NewNodeNames(name ->
                earlier.contains(name) || shared.cluster().getNodeInfo(name).isPresent());
        return offerings.map(offering -> new Arrival(names.next(offering.group().name()), offering));
    }

    /** As it was after so many waves. */
    WavePlan upTo(int count) {
        return before == null || waves.size() <= count ? this : before.upTo(count);
    }

    /** With other nodes in the wave at an index. */
    WavePlan replacing(int index, Vector<Offering> wave) {
        return Vector.range(index + 1, waves.size())
                .map(this::offeringsIn)
                .foldLeft(upTo(index).then(wave), WavePlan::then);
    }

    /** That of the first trial that has one. Empty if the plan holds: no further node would help in any trial. */
    Optional<Need> need() {
        return needFrom(0);
    }

    /** The same, but it starts at the trial in this position and goes round. */
    Optional<Need> needFrom(int position) {
        return needs.rotateLeft(position)
                .find(need -> need.get().isPresent())
                .toJavaOptional()
                .flatMap(Lazy::get);
    }

    private Optional<Need> needAt(int position) {
        Trial trial = trials.get(position).get();
        if (trial.stranded().isEmpty()) {
            return Optional.empty();
        }
        shared.effort().spendOnPacking(trial);
        return Optional.of(new Need(position, trial, shared.packer().apply(trial)))
                .filter(need -> !need.packing().nodes().isEmpty());
    }

    /** Whether the trial that was in need before the last wave has bound any pod since. */
    boolean helps(Need need) {
        return trials.get(need.position()).get().bound().size()
                > need.trial().bound().size();
    }

    /** Whether no trial leaves more pods pending here than there. */
    boolean bindsAsManyAs(WavePlan other) {
        return trials.zip(other.trials)
                .forAll(pair -> pair._1.get().pending().size()
                        <= pair._2.get().pending().size());
    }

    /** This plan's price as a multiple of the other's or, without prices, its size. It plays no trial. */
    double costRelativeTo(WavePlan other) {
        Vector<Offering> own = offerings();
        Vector<Offering> others = other.offerings();
        List<Offering> all = own.appendAll(others).distinct().toJavaList();
        Costs costs = new Costs(all);
        ToDoubleFunction<Vector<Offering>> total = some -> some.toJavaStream()
                .mapToLong(offering -> costs.of(all.indexOf(offering)))
                .sum();
        return total.applyAsDouble(own) / total.applyAsDouble(others);
    }

    private Vector<Offering> offerings() {
        return waves.flatMap(wave -> wave.map(Arrival::offering));
    }
}
