package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads a tree's value as the scalar that a field wants, or says what it is instead. */
final class Scalars {
    private static final int MAX_SHOWN = 60;
    private static final int MAX_REMEMBERED = 1 << 14;

    /** Spellings known to be quantities, with the index of their suffix. A cluster has few. */
    private static final Map<String, Integer> QUANTITIES = new ConcurrentHashMap<>();

    private Scalars() {}

    /** A number or boolean is taken as it was written. Null is the empty string, as in Kubernetes. */
    static String string(Object value) {
        if (value instanceof Plain plain) {
            return Plain.isNull(plain) ? "" : plain.text();
        }
        if (value instanceof String text) {
            return text;
        }
        throw wrongType("a string", value);
    }

    static Boolean bool(Object value) {
        Optional<Boolean> bool = value instanceof Plain plain ? plain.bool() : Optional.empty();
        return bool.orElseThrow(() -> wrongType("true or false", value));
    }

    static Integer int32(Object value) {
        return (int) whole(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    static Long int64(Object value) {
        return whole(value, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    static IntOrString intOrString(Object value) {
        return new IntOrString(number(value).isPresent() ? int32(value) : string(value));
    }

    /** A quantity whose amount and format, joined, are its text. fabric8's own parser would accept anything. */
    static Quantity quantity(Object value) {
        if (value instanceof Mapping || value instanceof List) {
            throw wrongType("a quantity", value);
        }
        String text = Plain.isNull(value) ? "0" : quantityText(value);
        Integer suffix = QUANTITIES.get(text);
        if (suffix == null) {
            suffix = checkedSuffix(text);
            if (QUANTITIES.size() >= MAX_REMEMBERED) {
                QUANTITIES.clear();
            }
            QUANTITIES.put(text, suffix);
        }
        return new Quantity(text.substring(0, suffix), text.substring(suffix));
    }

    static InputException wrongType(String expected, Object value) {
        return new InputException("must be " + expected + ", not " + describe(value));
    }

    static String shortened(String text) {
        return text.codePointCount(0, text.length()) <= MAX_SHOWN
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN)) + "...";
    }

    private static String quantityText(Object value) {
        String text = string(value).strip();
        // Only YAML's own spellings of a number, such as 010 and 1_000, differ from a quantity's.
        boolean respelt = text.startsWith("0") || text.contains("_");
        return respelt ? number(value).map(BigDecimal::toPlainString).orElse(text) : text;
    }

    private static int checkedSuffix(String text) {
        var unused = dev.stowage.snapshot.model.Quantity.parse(text);
        int suffix = text.length();
        while (Character.isLetter(text.charAt(suffix - 1))) {
            suffix--;
        }
        return suffix;
    }

    private static Optional<BigDecimal> number(Object value) {
        return value instanceof Plain plain ? plain.number() : Optional.empty();
    }

    private static long whole(Object value, long min, long max) {
        BigDecimal number = number(value)
                .filter(found ->
                        found.scale() <= 0 || found.stripTrailingZeros().scale() <= 0)
                .orElseThrow(() -> wrongType("a whole number", value));
        if (number.compareTo(BigDecimal.valueOf(min)) < 0 || number.compareTo(BigDecimal.valueOf(max)) > 0) {
            throw wrongType("from " + min + " to " + max, value);
        }
        return number.longValue();
    }

    private static String describe(Object value) {
        if (value instanceof Plain plain) {
            return Plain.isNull(plain) ? "null" : shortened(plain.text());
        }
        if (value instanceof String text) {
            return "the string \"" + shortened(text) + '"';
        }
        return value instanceof Mapping ? "a mapping" : "a list";
    }
}
