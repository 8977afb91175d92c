package dev.stowage.snapshot.internal.convert;

import io.fabric8.kubernetes.api.model.Quantity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether some fields are spelt as they were in an earlier object. If so they convert alike, and comparing costs far
 * less than converting. One instance is used again and again, on one thread: {@link #expect} the earlier words, add the
 * fields, and ask whether it {@link #isAsExpected}.
 *
 * <p>Most fields are absent, and add no word. One that is there starts with its name.
 */
final class Spelling {
    /** What is expected when there is no earlier object. No fields are spelt like this. */
    static final @Nullable Object[] UNKNOWN = {new Object()};

    private static final int MOST_WORDS = 1 << 15;

    /** Kept spellings share their strings, so that the common ones stay in the processor's cache. */
    private final Map<String, String> vocabulary = new HashMap<>();

    private @Nullable Object[] expected = UNKNOWN;
    private int matched;

    /** All the words so far, once one has differed. */
    private @Nullable List<@Nullable Object> actual;

    private char[] characters = new char[0];

    Spelling expect(@Nullable Object[] words) {
        expected = words;
        matched = 0;
        actual = null;
        return this;
    }

    boolean isAsExpected() {
        return actual == null && matched == expected.length;
    }

    /** The words that were added, to be expected another time. */
    @Nullable
    Object[] words() {
        return actual == null ? Arrays.copyOf(expected, matched) : actual.toArray();
    }

    /** A text that is always in this place. */
    Spelling word(@Nullable String word) {
        if (matched < expected.length && (word == null ? expected[matched] == null : word.equals(expected[matched]))) {
            matched++;
        } else {
            differ(word == null ? null : keep(word));
        }
        return this;
    }

    Spelling text(String field, @Nullable String text) {
        return text == null ? this : name(field).word(text);
    }

    /** Any value that compares by its contents. */
    Spelling value(String field, @Nullable Object value) {
        if (value != null) {
            name(field).compare(value);
        }
        return this;
    }

    Spelling list(String field, @Nullable List<?> values) {
        return values == null || values.isEmpty() ? this : value(field, values);
    }

    Spelling labels(String field, @Nullable Map<String, String> labels) {
        return labels == null || labels.isEmpty() ? this : name(field).entriesOf(labels);
    }

    /** By their text, since fabric8's own test of equality does arithmetic. */
    Spelling quantities(String field, @Nullable Map<String, Quantity> quantities) {
        return quantities == null || quantities.isEmpty() ? this : name(field).amountsOf(quantities);
    }

    private Spelling entriesOf(Map<String, String> labels) {
        for (Map.Entry<String, String> label : labels.entrySet()) {
            word(label.getKey()).word(label.getValue());
        }
        return word(null);
    }

    private Spelling amountsOf(Map<String, Quantity> quantities) {
        for (Map.Entry<String, Quantity> entry : quantities.entrySet()) {
            Quantity quantity = entry.getValue();
            word(entry.getKey());
            word(quantity == null ? "0" : quantity.getAmount());
            word(quantity == null ? "" : quantity.getFormat());
        }
        return word(null);
    }

    /** Names are constants, so that comparing two takes no look at their characters. */
    @SuppressWarnings("ReferenceEquality")
    Spelling name(String field) {
        if (matched < expected.length && expected[matched] == field) {
            matched++;
        } else {
            differ(field);
        }
        return this;
    }

    private void compare(Object value) {
        if (matched < expected.length && value.equals(expected[matched])) {
            matched++;
        } else {
            differ(value);
        }
    }

    private void differ(@Nullable Object word) {
        if (actual == null) {
            actual = new ArrayList<>(Arrays.asList(expected).subList(0, matched));
            matched = expected.length;
        }
        actual.add(word);
    }

    private String keep(String word) {
        String kept = vocabulary.get(word);
        if (kept == null) {
            if (vocabulary.size() == MOST_WORDS) {
                vocabulary.clear();
            }
            kept = nearby(word);
            vocabulary.put(kept, kept);
        }
        return kept;
    }

    /** A copy that lies in memory next to what is made with it, and not among the parts of a large fabric8 object. */
    String nearby(String text) {
        if (text.length() > characters.length) {
            characters = new char[2 * text.length()];
        }
        text.getChars(0, text.length(), characters, 0);
        return new String(characters, 0, text.length());
    }
}
