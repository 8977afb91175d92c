package dev.stowage.dra.internal.cel;

import dev.cel.common.ast.CelExpr;
import dev.cel.runtime.CelEvaluationListener;
import java.util.Collection;

/** Stops one evaluation that costs too much: a unit for each step, and more for long strings and lists. */
final class CostMeter implements CelEvaluationListener {
    /** Kubernetes' limit for a selector. */
    static final int LIMIT = 1_000_000;

    static final String EXCEEDED = "the cost limit of " + LIMIT + " is exceeded";

    /** No literal can be longer, so only a value that feeds on itself gets here, and one more step could square it. */
    private static final int MAX_VALUE_SIZE = 10 * 1024;

    private long cost;

    @Override
    public void callback(CelExpr expression, Object value) {
        int size = 0;
        if (value instanceof CharSequence text) {
            size = text.length();
        } else if (value instanceof Collection<?> list) {
            size = list.size();
        } else if (value instanceof dev.cel.common.values.CelByteString bytes) {
            size = bytes.size();
        }
        cost += size > MAX_VALUE_SIZE ? LIMIT + 1 : 1 + size / 10;
        if (isExhausted()) {
            throw new IllegalArgumentException(EXCEEDED);
        }
    }

    boolean isExhausted() {
        return cost > LIMIT;
    }
}
