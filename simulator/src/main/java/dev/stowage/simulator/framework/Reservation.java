package dev.stowage.simulator.framework;

import dev.stowage.snapshot.ClusterObjects;
import java.util.function.UnaryOperator;

/** The effects of Reserve, as a value. The runner applies those of all plugins together with the pod, or none. */
public final class Reservation {
    public static final Reservation NOTHING = of(UnaryOperator.identity());

    private final Verdict verdict;
    private final UnaryOperator<ClusterObjects> effects;

    private Reservation(Verdict verdict, UnaryOperator<ClusterObjects> effects) {
        this.verdict = verdict;
        this.effects = effects;
    }

    /** Changes to storage or devices. */
    public static Reservation of(UnaryOperator<ClusterObjects> effects) {
        return new Reservation(Verdict.FITS, effects);
    }

    /** The pod cannot have the node after all. */
    public static Reservation refused(Verdict verdict) {
        if (verdict.fits()) {
            throw new IllegalArgumentException("a refusal needs a verdict other than FITS");
        }
        return new Reservation(verdict, UnaryOperator.identity());
    }

    public Verdict verdict() {
        return verdict;
    }

    public ClusterObjects applyTo(ClusterObjects objects) {
        return effects.apply(objects);
    }
}
