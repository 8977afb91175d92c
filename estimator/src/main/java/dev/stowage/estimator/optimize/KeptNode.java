package dev.stowage.estimator.optimize;

import dev.stowage.estimator.drain.Obstacle;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/** A node that no step removes, and why. Get them from {@link Optimization#kept}. */
public interface KeptNode {
    PricedNode node();

    /** Never empty. */
    Vector<Obstacle> reasons();

    /** Whether it may not go whatever room there is, so that the lower bound counts its whole price. */
    boolean isBlocked();

    /**
     * What one more step would save in an hour if all the reasons were lifted for this node alone, which may be zero. Empty
     * if that was not worked out: nothing should lift them, or the node is not among the dearest that stay.
     */
    Optional<BigDecimal> savingIfLifted();
}
