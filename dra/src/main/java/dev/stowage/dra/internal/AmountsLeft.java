package dev.stowage.dra.internal;

import dev.stowage.snapshot.model.Quantity;
import java.util.Arrays;
import java.util.List;

/** What is left of a pool's shared counters, or of one device's capacity. It belongs to one search. */
final class AmountsLeft {
    /** Has nothing, and so never changes. */
    static final AmountsLeft NONE = new AmountsLeft(List.of(), List.of());

    private final List<String> names;
    private final Quantity[] left;
    private boolean overdrawn;

    /** Names may repeat, as when each of a pool's counter sets has a counter {@code memory}. */
    AmountsLeft(List<String> names, List<Quantity> totals) {
        this.names = names;
        this.left = totals.toArray(new Quantity[0]);
    }

    int size() {
        return left.length;
    }

    String name(int position) {
        return names.get(position);
    }

    Quantity left(int position) {
        return left[position];
    }

    /** Takes what an earlier allocation holds. If that is more than there is, nothing further is covered. */
    void charge(Consumption draw) {
        for (Consumption.Part part : draw.parts()) {
            Quantity rest = left[part.position()].minus(part.amount());
            overdrawn |= rest.signum() < 0;
            left[part.position()] = rest.max(Quantity.ZERO);
        }
    }

    boolean covers(Consumption draw) {
        if (draw.isEmpty()) {
            return true;
        }
        for (Consumption.Part part : draw.parts()) {
            if (left[part.position()].compareTo(part.amount()) < 0) {
                return false;
            }
        }
        return !overdrawn;
    }

    void take(Consumption draw) {
        for (Consumption.Part part : draw.parts()) {
            left[part.position()] = left[part.position()].minus(part.amount());
        }
    }

    void giveBack(Consumption draw) {
        for (Consumption.Part part : draw.parts()) {
            left[part.position()] = left[part.position()].plus(part.amount());
        }
    }

    boolean hasSameBalance(AmountsLeft other) {
        return overdrawn == other.overdrawn && Arrays.equals(left, other.left);
    }
}
