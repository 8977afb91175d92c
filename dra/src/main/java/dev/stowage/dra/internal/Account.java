package dev.stowage.dra.internal;

import dev.stowage.snapshot.model.Quantity;
import java.util.Arrays;
import java.util.List;

/** What is left of a pool's shared counters, or of one device's capacity. It belongs to one search. */
final class Account {
    /** Has nothing, and so never changes. */
    static final Account NONE = new Account(List.of(), List.of());

    private final List<String> names;
    private final Quantity[] left;
    private boolean overdrawn;

    /** Names may repeat, as when each of a pool's counter sets has a counter {@code memory}. */
    Account(List<String> names, List<Quantity> totals) {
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
    void charge(Draw draw) {
        for (Draw.Part part : draw.parts()) {
            Quantity rest = left[part.position()].minus(part.amount());
            overdrawn |= rest.signum() < 0;
            left[part.position()] = rest.max(Quantity.ZERO);
        }
    }

    boolean covers(Draw draw) {
        if (draw.isEmpty()) {
            return true;
        }
        for (Draw.Part part : draw.parts()) {
            if (left[part.position()].compareTo(part.amount()) < 0) {
                return false;
            }
        }
        return !overdrawn;
    }

    void take(Draw draw) {
        for (Draw.Part part : draw.parts()) {
            left[part.position()] = left[part.position()].minus(part.amount());
        }
    }

    void giveBack(Draw draw) {
        for (Draw.Part part : draw.parts()) {
            left[part.position()] = left[part.position()].plus(part.amount());
        }
    }

    boolean hasSameBalance(Account other) {
        return overdrawn == other.overdrawn && Arrays.equals(left, other.left);
    }
}
