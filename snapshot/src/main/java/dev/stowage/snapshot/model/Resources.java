package dev.stowage.snapshot.model;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Amounts of resources by name: CPU in thousandths, all others in whole units. An absent resource is zero.
 *
 * <p>The four that every node has sit at fixed positions of one {@code long} array, and any others follow them in the
 * order of their names.
 */
public final class Resources {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";
    public static final String EPHEMERAL_STORAGE = "ephemeral-storage";
    public static final String PODS = "pods";

    private static final String[] COMMON = {PODS, CPU, MEMORY, EPHEMERAL_STORAGE};
    public static final Resources NONE = new Resources(COMMON, new long[COMMON.length]);

    private final String[] names;
    private final long[] amounts;

    private Resources(String[] names, long[] amounts) {
        this.names = names;
        this.amounts = amounts;
    }

    /**
     * Rounds each quantity up, as the scheduler does.
     *
     * @throws ArithmeticException if an amount does not fit a {@code long}
     */
    public static Resources of(Map<String, Quantity> quantities) {
        Resources resources = new Resources(COMMON, new long[COMMON.length]);
        for (Map.Entry<String, Quantity> entry : quantities.entrySet()) {
            Quantity quantity = entry.getValue();
            long amount = entry.getKey().equals(CPU) ? quantity.milliValue() : quantity.value();
            resources = resources.addInPlace(entry.getKey(), amount, 0);
        }
        return resources;
    }

    /** An amount as people write it, such as {@code 1500m} or {@code 2Gi}. Long byte counts are rounded. */
    public static String format(String name, long amount) {
        if (name.equals(CPU)) {
            return amount % 1000 == 0 ? Long.toString(amount / 1000) : amount + "m";
        }
        if (!name.equals(MEMORY) && !name.equals(EPHEMERAL_STORAGE) && !name.startsWith("hugepages-")) {
            return Long.toString(amount);
        }
        String exact = Quantity.of(amount).toString();
        if (exact.length() <= 7) {
            return exact;
        }
        return amount < 10L << 30 ? (amount >> 20) + "Mi" : String.format(Locale.ROOT, "%.1fGi", amount / 0x1p30);
    }

    /** How many positions {@link #nameAt} and {@link #amountAt} have. */
    public int size() {
        return names.length;
    }

    public String nameAt(int position) {
        return names[position];
    }

    public long amountAt(int position) {
        return amounts[position];
    }

    /** The amount of the resource that {@code other} has at this position. Faster than a look-up by name. */
    public long amountAt(Resources other, int position) {
        if (position < COMMON.length) {
            return amounts[position];
        }
        int own = positionOf(other.names[position], COMMON.length);
        return own < 0 ? 0 : amounts[own];
    }

    public long get(String name) {
        int position = positionOf(name, 0);
        return position < 0 ? 0 : amounts[position];
    }

    public long pods() {
        return amounts[0];
    }

    public long milliCpu() {
        return amounts[1];
    }

    public long memory() {
        return amounts[2];
    }

    /** The sum, which stops at the largest {@code long} so that an absurd request cannot wrap round and fit. */
    public Resources plus(Resources other) {
        return plus(other, 1);
    }

    /** As {@link #plus(Resources)}, so many times over. */
    Resources plus(Resources other, int times) {
        long[] sums = new long[amounts.length];
        for (int i = 0; i < sums.length; i++) {
            sums[i] = i < COMMON.length
                    ? saturatedSum(amounts[i], saturatedProduct(other.amounts[i], times))
                    : amounts[i];
        }
        Resources sum = new Resources(names, sums);
        for (int i = COMMON.length; i < other.names.length; i++) {
            sum = sum.addInPlace(other.names[i], saturatedProduct(other.amounts[i], times), COMMON.length);
        }
        return sum;
    }

    /** These amounts with others for CPU and memory. */
    public Resources withCpuAndMemory(long milliCpu, long memory) {
        long[] changed = amounts.clone();
        changed[1] = milliCpu;
        changed[2] = memory;
        return new Resources(names, changed);
    }

    /** A node's resources, with room for no pod. */
    public Resources withoutPods() {
        long[] changed = amounts.clone();
        changed[positionOf(PODS, 0)] = 0;
        return new Resources(names, changed);
    }

    /** The amounts that are not zero, by name. */
    public SortedMap<String, Long> toMap() {
        SortedMap<String, Long> map = new TreeMap<>();
        for (int i = 0; i < names.length; i++) {
            if (amounts[i] != 0) {
                map.put(names[i], amounts[i]);
            }
        }
        return map;
    }

    /** Only for an instance that is still being built. Zeros get no position, so equal amounts have equal arrays. */
    private Resources addInPlace(String name, long amount, int searchFrom) {
        int position = positionOf(name, searchFrom);
        if (position >= 0) {
            amounts[position] = saturatedSum(amounts[position], amount);
        }
        if (position >= 0 || amount == 0) {
            return this;
        }
        int at = -1 - Arrays.binarySearch(names, COMMON.length, names.length, name);
        Resources wider =
                new Resources(Arrays.copyOf(names, names.length + 1), Arrays.copyOf(amounts, names.length + 1));
        System.arraycopy(names, at, wider.names, at + 1, names.length - at);
        System.arraycopy(amounts, at, wider.amounts, at + 1, names.length - at);
        wider.names[at] = name;
        wider.amounts[at] = amount;
        return wider;
    }

    private int positionOf(String name, int from) {
        for (int i = from; i < names.length; i++) {
            if (names[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }

    private static long saturatedProduct(long amount, int times) {
        return times > 1 && amount > Long.MAX_VALUE / times ? Long.MAX_VALUE : amount * times;
    }

    private static long saturatedSum(long a, long b) {
        long sum = a + b;
        return sum < 0 ? Long.MAX_VALUE : sum;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Resources that
                        && Arrays.equals(amounts, that.amounts)
                        && Arrays.equals(names, that.names));
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(amounts);
    }

    @Override
    public String toString() {
        return toMap().entrySet().stream()
                .map(entry -> entry.getKey() + "=" + format(entry.getKey(), entry.getValue()))
                .collect(Collectors.joining(","));
    }
}
