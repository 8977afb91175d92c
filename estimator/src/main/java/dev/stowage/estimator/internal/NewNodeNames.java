package dev.stowage.estimator.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Hands out names for new nodes. Each group's count up from {@code apps-new-1}, and pass over those that are taken. */
public final class NewNodeNames {
    private final Predicate<String> isTaken;
    private final Map<String, Integer> lastNumbers = new HashMap<>();

    public NewNodeNames(Predicate<String> isTaken) {
        this.isTaken = isTaken;
    }

    public static String of(String group, int number) {
        return group + "-new-" + number;
    }

    /** A name that is not taken, and that this has not handed out before. */
    public String next(String group) {
        String name;
        do {
            name = of(group, lastNumbers.merge(group, 1, Integer::sum));
        } while (isTaken.test(name));
        return name;
    }
}
