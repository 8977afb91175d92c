package dev.stowage.snapshot.internal.read;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A scalar without quotes. What it means depends on the field that it lands in, so {@code 1.10} stays {@code 1.10} as
 * a label's value. Booleans and numbers are those of YAML 1.1, as kubectl reads it; JSON's are among them.
 */
record Plain(String text) {
    static final Plain NULL = new Plain("null");

    private static final int MAX_NUMBER_LENGTH = 64;
    private static final Pattern INTEGER =
            Pattern.compile("([+-]?)(?:0[xX](\\p{XDigit}+)|0[oO]?([0-7]+)|0[bB]([01]+))");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(?:\\.\\d+|\\d+(?:\\.\\d*)?)(?:[eE][+-]?\\d{1,2})?");

    static boolean isNull(Object value) {
        return value instanceof Plain plain
                && plain.text.length() <= 4
                && switch (plain.text) {
                    case "", "~", "null", "Null", "NULL" -> true;
                    default -> false;
                };
    }

    Optional<Boolean> bool() {
        return switch (text) {
            case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON" -> Optional.of(true);
            case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    Optional<BigDecimal> number() {
        if (text.isEmpty() || text.length() > MAX_NUMBER_LENGTH || "0123456789+-.".indexOf(text.charAt(0)) < 0) {
            return Optional.empty();
        }
        if (isSmallDecimalInteger()) {
            return Optional.of(BigDecimal.valueOf(Long.parseLong(text)));
        }
        String digits = text.replace("_", "");
        Matcher integer = INTEGER.matcher(digits);
        if (integer.matches()) {
            BigInteger magnitude = integer.group(2) != null
                    ? new BigInteger(integer.group(2), 16)
                    : integer.group(3) != null
                            ? new BigInteger(integer.group(3), 8)
                            : new BigInteger(integer.group(4), 2);
            return Optional.of(new BigDecimal(integer.group(1).equals("-") ? magnitude.negate() : magnitude));
        }
        return DECIMAL.matcher(digits).matches() ? Optional.of(new BigDecimal(digits)) : Optional.empty();
    }

    /** The key that a plain scalar is: kubectl reads {@code on:} as {@code true} and {@code 010:} as {@code 8}. */
    static String key(String text) {
        Plain plain = new Plain(text);
        Optional<Boolean> bool = plain.bool();
        if (bool.isPresent()) {
            return bool.get().toString();
        }
        return plain.number()
                .map(number -> number.stripTrailingZeros().toPlainString())
                .orElse(text);
    }

    private boolean isSmallDecimalInteger() {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return text.length() <= 18 && (text.length() == 1 || text.charAt(0) != '0');
    }
}
