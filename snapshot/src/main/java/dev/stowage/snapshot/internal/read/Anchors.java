package dev.stowage.snapshot.internal.read;

import java.util.HashMap;
import java.util.Map;

/** The anchors of the YAML document being read, and the account of what aliases have added to its file. */
final class Anchors {
    /** A tree, with its number of values and of levels once its own aliases are expanded. */
    record Anchored(Object tree, int values, int height) {}

    private final Map<String, Anchored> byName = new HashMap<>();
    private long aliasedValues;
    private long allowance = ReadLimits.ALIASED_VALUES;

    void startDocument() {
        byName.clear();
    }

    /** Longer files may repeat more. */
    void countText(int bytes) {
        allowance += (long) ReadLimits.ALIASED_VALUES_PER_BYTE * bytes;
    }

    long aliasedValues() {
        return aliasedValues;
    }

    void define(String name, Anchored value) {
        byName.put(name, value);
    }

    Anchored use(String name, Origin origin) {
        Anchored value = byName.get(name);
        if (value == null) {
            throw origin.refuse("the alias *" + Scalars.shortened(name)
                    + " has no finished anchor before it; if it is text, put it in quotes");
        }
        aliasedValues += value.values();
        if (aliasedValues > allowance) {
            throw origin.refuse("aliases expand beyond the limit of " + ReadLimits.ALIASED_VALUES + " values plus "
                    + ReadLimits.ALIASED_VALUES_PER_BYTE + " for each byte of text");
        }
        return value;
    }
}
