package dev.stowage.dra.internal;

import java.util.List;
import java.util.stream.Collectors;

/** Phrases for explanations. */
final class Words {
    private static final int MAX_LISTED = 4;

    private Words() {}

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    static String list(List<?> items) {
        String first = items.stream().limit(MAX_LISTED).map(Object::toString).collect(Collectors.joining(", "));
        return items.size() > MAX_LISTED ? first + " and " + (items.size() - MAX_LISTED) + " more" : first;
    }
}
