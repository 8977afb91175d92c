package dev.stowage.snapshot.model;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of a quantity. Its cost is bounded whatever the exponent. */
final class QuantityParser {
    /** The multiples of a thousand, or of 1024, in rising order. */
    static final String PREFIXES = "KMGTPE";

    /** Nearly all quantities are a few digits, alone or with m, Ki, Mi or Gi. So many digits cannot overflow. */
    private static final int PLAIN_DIGITS = 9;

    private static final int MAX_LENGTH = 64;
    private static final int MAX_EXPONENT = 100;
    private static final Pattern FORM =
            Pattern.compile("([+-]?(?:\\d+\\.?\\d*|\\.\\d+))(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\\d+))?");
    private static final Pattern BYTE_UNIT = Pattern.compile("([\\d.]+) *([KMGTPE])i?B?", Pattern.CASE_INSENSITIVE);

    private QuantityParser() {}

    static Quantity parse(String text) {
        int digits = 0;
        long number = 0;
        for (;
                digits < Math.min(text.length(), PLAIN_DIGITS)
                        && text.charAt(digits) >= '0'
                        && text.charAt(digits) <= '9';
                digits++) {
            number = 10 * number + text.charAt(digits) - '0';
        }
        int suffix = text.length() - digits;
        if (digits > 0 && suffix == 0) {
            return Quantity.of(number);
        } else if (digits > 0 && suffix == 1 && text.charAt(digits) == 'm') {
            return new Quantity(number / 1000, (int) (number % 1000) * 1_000_000);
        }
        int power = digits > 0 && suffix == 2 && text.charAt(digits + 1) == 'i'
                ? "KMG".indexOf(text.charAt(digits)) + 1
                : 0;
        return power > 0 ? Quantity.of(number << (10 * power)) : parseAnyForm(text);
    }

    static Quantity parseAnyForm(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (text.length() > MAX_LENGTH || !form.matches()) {
            throw notAQuantity(text);
        }
        BigDecimal value = new BigDecimal(form.group(1));
        if (form.group(2) != null) {
            value = value.multiply(BigDecimal.valueOf(1L << (10 * (PREFIXES.indexOf(form.group(2)) + 1))));
        } else if (form.group(3) != null) {
            value = value.scaleByPowerOfTen(3 * ("num kMGTPE".indexOf(form.group(3)) - 3));
        } else if (form.group(4) != null) {
            BigInteger exponent = new BigInteger(form.group(4));
            if (exponent.abs().compareTo(BigInteger.valueOf(MAX_EXPONENT)) > 0) {
                throw new InputException('"' + text + "\" has an exponent beyond the limit of " + MAX_EXPONENT);
            }
            value = value.scaleByPowerOfTen(exponent.intValue());
        }
        BigDecimal exact = value.setScale(9, RoundingMode.UP);
        BigDecimal whole = exact.setScale(0, RoundingMode.FLOOR);
        if (whole.toBigInteger().bitLength() >= Long.SIZE) {
            throw new InputException('"' + text + "\" is too large; a quantity must be below 8Ei");
        }
        return new Quantity(
                whole.longValue(), exact.subtract(whole).movePointRight(9).intValue());
    }

    private static InputException notAQuantity(String text) {
        if (text.length() > MAX_LENGTH) {
            return new InputException(
                    "a quantity has at most " + MAX_LENGTH + " characters; this one has " + text.length());
        }
        Matcher bytes = BYTE_UNIT.matcher(text.strip());
        String remedy = "write a number with an optional suffix, such as 500m, 2 or 4Gi";
        if (bytes.matches()) {
            String prefix = bytes.group(2).toUpperCase(Locale.ROOT);
            remedy = "write " + bytes.group(1) + prefix.replace('K', 'k') + " or " + bytes.group(1) + prefix + "i";
        }
        return new InputException('"' + text + "\" is not a quantity; " + remedy);
    }
}
