package dev.stowage.snapshot.model;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * A Kubernetes quantity, exact to the billionth as in Kubernetes itself: {@code units + nanos / 10^9}.
 *
 * <p>Arithmetic that leaves the range of a {@code long} throws {@link ArithmeticException}.
 */
public record Quantity(long units, int nanos) implements Comparable<Quantity> {
    public static final Quantity ZERO = new Quantity(0, 0);
    static final int BILLION = 1_000_000_000;

    public Quantity {
        if (nanos < 0 || nanos >= BILLION) {
            throw new IllegalArgumentException("nanos must be from 0 to 999999999, not " + nanos);
        }
    }

    /** A whole number. */
    public static Quantity of(long units) {
        return new Quantity(units, 0);
    }

    /**
     * Reads text such as {@code 1500m}, {@code 2Gi} or {@code 1e3}.
     *
     * @throws InputException if it is not a quantity, or is out of range
     */
    public static Quantity parse(String text) {
        return QuantityParser.parse(text);
    }

    public Quantity plus(Quantity other) {
        int sum = nanos + other.nanos;
        return new Quantity(Math.addExact(Math.addExact(units, other.units), sum / BILLION), sum % BILLION);
    }

    public Quantity minus(Quantity other) {
        int difference = nanos - other.nanos;
        long whole = Math.subtractExact(Math.subtractExact(units, other.units), difference < 0 ? 1 : 0);
        return new Quantity(whole, Math.floorMod(difference, BILLION));
    }

    public Quantity max(Quantity other) {
        return compareTo(other) >= 0 ? this : other;
    }

    public int signum() {
        return compareTo(ZERO);
    }

    /** The value in whole units, rounded up. */
    public long value() {
        return nanos == 0 ? units : Math.addExact(units, 1);
    }

    /** The value in thousandths, rounded up. */
    public long milliValue() {
        return Math.addExact(Math.multiplyExact(units, 1000), (nanos + 999_999) / 1_000_000);
    }

    public BigDecimal toBigDecimal() {
        return BigDecimal.valueOf(units).add(BigDecimal.valueOf(nanos, 9));
    }

    @Override
    public int compareTo(Quantity other) {
        return units == other.units ? Integer.compare(nanos, other.nanos) : Long.compare(units, other.units);
    }

    /** The shortest exact spelling, which {@link #parse} reads back. */
    @Override
    public String toString() {
        if (nanos != 0) {
            return toBigDecimal().stripTrailingZeros().toPlainString();
        }
        String shortest = Long.toString(units);
        for (int power = 1; power <= QuantityParser.PREFIXES.length() && units != 0; power++) {
            char prefix = QuantityParser.PREFIXES.charAt(power - 1);
            long binary = 1L << (10 * power);
            long decimal = BigInteger.TEN.pow(3 * power).longValue();
            String withBinary = units % binary == 0 ? units / binary + (prefix + "i") : shortest;
            String withDecimal =
                    power > 1 && units % decimal == 0 ? units / decimal + String.valueOf(prefix) : shortest;
            shortest = withDecimal.length() < withBinary.length() ? withDecimal : withBinary;
        }
        return shortest;
    }
}
