package dev.stowage.cli.internal.document;

import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** Prices as people read them. All are in US dollars, and a month has 730 hours, as in the clouds' own calculators. */
public final class Money {
    public static final String CURRENCY = "USD";

    /** The title of a column of prices for an hour. */
    public static final String HOURLY = CURRENCY + "/h";

    /** The title of a column of {@link #monthly} prices. */
    public static final String MONTHLY = CURRENCY + "/month";

    private static final BigDecimal HOURS_A_MONTH = BigDecimal.valueOf(730);

    private Money() {}

    /** Such as {@code 2.28 USD an hour, 1,664 a month}. */
    public static String perHour(BigDecimal price) {
        return total(price) + " an hour, " + monthly(price) + " a month";
    }

    /** Such as {@code 1.50 to 1.05 USD an hour}. */
    public static String fromTo(BigDecimal before, BigDecimal after) {
        int decimals = decimalsFor(Vector.of(before, after));
        return amount(before, decimals) + " to " + amount(after, decimals) + " " + CURRENCY + " an hour";
    }

    /** Such as {@code 74.22 USD}. */
    public static String total(BigDecimal cost) {
        return amount(cost) + " " + CURRENCY;
    }

    /** Such as {@code 0.98}, for a sentence that has named the currency. */
    public static String amount(BigDecimal cost) {
        return amount(cost, decimalsFor(Vector.of(cost)));
    }

    /** A month at this price for an hour, in whole dollars, such as {@code 1,664}. */
    public static String monthly(BigDecimal perHour) {
        return amount(inAMonth(perHour), 0);
    }

    public static BigDecimal inAMonth(BigDecimal perHour) {
        return perHour.multiply(HOURS_A_MONTH);
    }

    /** Two, or up to four where the smallest amount would otherwise lose its second digit. */
    static int decimalsFor(Seq<BigDecimal> amounts) {
        return amounts.filter(amount -> amount.signum() != 0)
                .map(BigDecimal::stripTrailingZeros)
                .map(amount -> Math.min(Math.min(4, amount.scale()), amount.scale() - amount.precision() + 2))
                .fold(2, Math::max);
    }

    static String amount(BigDecimal cost, int decimals) {
        return String.format(Locale.ROOT, "%,." + decimals + "f", cost.setScale(decimals, RoundingMode.HALF_UP));
    }
}
