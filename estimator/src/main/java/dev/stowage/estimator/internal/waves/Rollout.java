package dev.stowage.estimator.internal.waves;

import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.offerings.Costs;
import dev.stowage.estimator.internal.waves.WaveSearch.Packing;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Some waves of new nodes, and what each trial makes of them. A trial is played only when it is asked for. */
public final class Rollout {
    /** A trial in which pods are stranded, and what a packing adds for them. */
    record Need(Trial trial, Packing packing) {
        Vector<NewNode> nodes() {
            return packing.nodes();
        }
    }

    private final @Nullable Rollout before;
    private final Vector<Vector<NewNode>> waves;
    private final Vector<Lazy<Trial>> trials;
    private final Function<Trial, Packing> packer;
    private final Effort effort;
    private final Lazy<Optional<Need>> need = Lazy.of(this::findNeed);

    /** Before any wave. */
    Rollout(Vector<Lazy<Trial>> trials, Function<Trial, Packing> packer, Effort effort) {
        this.before = null;
        this.waves = Vector.empty();
        this.trials = trials;
        this.packer = packer;
        this.effort = effort;
    }

    private Rollout(Rollout before, Vector<NewNode> wave) {
        this.before = before;
        waves = before.waves.append(wave);
        packer = before.packer;
        effort = before.effort;
        trials = before.trials.map(trial -> Lazy.of(() -> {
            before.effort.spendOn(trial.get());
            return trial.get().after(wave);
        }));
    }

    public Vector<Vector<NewNode>> waves() {
        return waves;
    }

    /** The trial in the queue's own order, whose bindings an answer shows. */
    public Trial shown() {
        return trials.head().get();
    }

    /** A packing of the pods that were stranded before any wave. */
    public Vector<NewNode> firstPacking() {
        return upTo(0).need().map(Need::nodes).orElse(Vector.empty());
    }

    /** With one more wave, unless it is empty. */
    Rollout then(Vector<NewNode> wave) {
        return wave.isEmpty() ? this : new Rollout(this, wave);
    }

    /** As it was after so many waves. */
    Rollout upTo(int count) {
        return before == null || waves.size() <= count ? this : before.upTo(count);
    }

    /** With other nodes in the wave at an index. */
    Rollout replacing(int index, Vector<NewNode> wave) {
        return waves.drop(index + 1).foldLeft(upTo(index).then(wave), Rollout::then);
    }

    /** That of the first trial that has one. Empty if no further node would help in any. */
    Optional<Need> need() {
        return need.get();
    }

    private Optional<Need> findNeed() {
        for (Lazy<Trial> trial : trials) {
            if (!trial.get().stranded().isEmpty()) {
                effort.spendOn(trial.get());
                Packing packing = packer.apply(trial.get());
                if (!packing.nodes().isEmpty()) {
                    return Optional.of(new Need(trial.get(), packing));
                }
            }
        }
        return Optional.empty();
    }

    /** Whether no trial leaves more pods pending here than there. */
    boolean bindsAsManyAs(Rollout other) {
        return trials.zip(other.trials)
                .forAll(pair -> pair._1.get().pending().size()
                        <= pair._2.get().pending().size());
    }

    /** Compares prices or, without them, sizes. It plays no trial. */
    int compareCost(Rollout other) {
        Vector<Offering> own = offerings();
        Vector<Offering> others = other.offerings();
        List<Offering> all = own.appendAll(others).distinct().toJavaList();
        Costs costs = new Costs(all);
        return Long.compare(
                own.foldLeft(0L, (sum, offering) -> sum + costs.of(all.indexOf(offering))),
                others.foldLeft(0L, (sum, offering) -> sum + costs.of(all.indexOf(offering))));
    }

    private Vector<Offering> offerings() {
        return waves.flatMap(wave -> wave.map(NewNode::offering));
    }
}
