package dev.stowage.estimator.optimize;

import dev.stowage.estimator.drain.Obstacle;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/** A node that no step removes, and why. */
public final class KeptNode {
    private final PricedNode node;
    private final Vector<Obstacle> reasons;
    private final Optional<BigDecimal> saving;
    private final boolean blocked;

    KeptNode(PricedNode node, Vector<Obstacle> reasons, Optional<BigDecimal> saving) {
        this(node, reasons, saving, false);
    }

    private KeptNode(PricedNode node, Vector<Obstacle> reasons, Optional<BigDecimal> saving, boolean blocked) {
        this.node = node;
        this.reasons = reasons;
        this.saving = saving;
        this.blocked = blocked;
    }

    static KeptNode blocked(PricedNode node, Vector<Obstacle> blockers, Optional<BigDecimal> saving) {
        return new KeptNode(node, blockers, saving, true);
    }

    /** Whether it may not go whatever room there is, so that the lower bound counts its whole price. */
    public boolean isBlocked() {
        return blocked;
    }

    public PricedNode node() {
        return node;
    }

    /** Never empty. */
    public Vector<Obstacle> reasons() {
        return reasons;
    }

    /**
     * What one more step would save in an hour if all the reasons were lifted for this node alone, which may be zero. Empty
     * if that was not worked out: nothing should lift them, or the node is not among the dearest that stay.
     */
    public Optional<BigDecimal> savingIfLifted() {
        return saving;
    }
}
