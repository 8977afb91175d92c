package dev.stowage.estimator.internal.offerings;

import java.util.List;

/** How much one new node takes of the quota with this number in its {@link Limits}. Above zero. */
public record Charge(int quota, long amount) {
    /** Whether all the charges fit the room that each quota has left. */
    public static boolean fit(List<Charge> charges, long[] room) {
        for (int i = 0; i < charges.size(); i++) {
            if (charges.get(i).amount > room[charges.get(i).quota]) {
                return false;
            }
        }
        return true;
    }

    /** Deducts the charges of so many nodes from the room. A negative number gives it back. */
    public static void deduct(List<Charge> charges, int nodes, long[] room) {
        for (int i = 0; i < charges.size(); i++) {
            room[charges.get(i).quota] -= nodes * charges.get(i).amount;
        }
    }

    /** Whether the first charges take no more of any quota than the second. */
    public static boolean areWithin(List<Charge> some, List<Charge> others) {
        return some.isEmpty()
                || some.stream()
                        .allMatch(charge -> others.stream()
                                .anyMatch(other -> other.quota == charge.quota && other.amount >= charge.amount));
    }
}
