package dev.stowage.estimator.catalogue;

import dev.stowage.snapshot.model.InputException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The columns of a catalogue, and what their cells may hold. Every source of types is turned into rows of these. */
final class Columns {
    static final String NAME = "name";
    static final String VCPU = "vcpu";
    static final String MEMORY = "memory_mib";
    static final String ON_DEMAND = "on_demand_usd";
    static final String SPOT = "spot_usd";
    static final String REGION = "region";
    static final List<String> REQUIRED = List.of(NAME, VCPU, MEMORY);

    private static final Set<String> COUNTS = Set.of(
            VCPU,
            MEMORY,
            "generation",
            "gpu_count",
            "gpu_memory_mib",
            "accelerator_count",
            "clock_mhz",
            "local_nvme_gb",
            "network_mbps",
            "ebs_mbps",
            "enis",
            "ipv4_per_eni",
            "pod_eni",
            "efa",
            "ebs_attachments");
    private static final Set<String> FLAGS = Set.of("burstable", "flex", "encryption_in_transit");

    /** A count is never a fraction, so a separator before three digits groups thousands. */
    private static final Pattern COUNT = Pattern.compile("([1-9]\\d{0,2}(?:[,.'’\\h]\\d{3}){1,2}|\\d{1,9})(?:[.,]0+)?");
    /** No machine costs a thousand dollars an hour, so a separator is the decimal one. */
    private static final Pattern PRICE = Pattern.compile(
            "(?:\\$|US\\$|USD)?\\h*((?:\\d{1,9}(?:[.,]\\d{0,20})?|[.,]\\d{1,20})(?:[eE][+-]?\\d{1,2})?)\\h*(?:\\$|USD)?");

    private Columns() {}

    /**
     * A row with each cell in its plain spelling.
     *
     * @throws InputException naming the type and column
     */
    static Map<String, String> checked(Map<String, String> row) {
        String name = row.getOrDefault(NAME, "").strip();
        Map<String, String> plain = new HashMap<>();
        try {
            row.forEach((column, cell) -> plain.put(column, plain(column, cell.strip())));
            for (String column : REQUIRED) {
                if (plain.getOrDefault(column, "").isEmpty()) {
                    throw new InputException("is required").inField(column);
                }
            }
        } catch (InputException problem) {
            throw problem.inObject(name);
        }
        return plain;
    }

    private static String plain(String column, String cell) {
        if (cell.isEmpty()) {
            return cell;
        }
        if (COUNTS.contains(column)) {
            return count(column, cell);
        }
        if (column.equals(ON_DEMAND) || column.equals(SPOT)) {
            return price(column, cell).toPlainString();
        }
        if (FLAGS.contains(column)) {
            return flag(column, cell);
        }
        return column.equals("arch") ? architecture(cell) : cell;
    }

    private static String count(String column, String cell) {
        if (cell.length() <= 9 && cell.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return Integer.toString(Integer.parseInt(cell));
        }
        if (column.equals("gpu_count") && cell.matches("0[.,]\\d+")) {
            // A part of a card is not offered to pods as a GPU.
            return "0";
        }
        Matcher number = COUNT.matcher(cell);
        if (!number.matches() || (column.equals(VCPU) && number.group(1).length() > 3)) {
            throw new InputException('"' + cell + "\" is not a whole number of zero or more").inField(column);
        }
        return Integer.toString(Integer.parseInt(number.group(1).replaceAll("\\D", "")));
    }

    static BigDecimal price(String column, String cell) {
        Matcher number = PRICE.matcher(cell);
        if (!number.matches()) {
            throw new InputException('"' + cell + "\" is not a price in US dollars, such as 0.096").inField(column);
        }
        return new BigDecimal(number.group(1).replace(',', '.')).stripTrailingZeros();
    }

    private static String flag(String column, String cell) {
        return switch (cell.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "1" -> "true";
            case "false", "no", "0" -> "false";
            default -> throw new InputException('"' + cell + "\" is not true or false").inField(column);
        };
    }

    private static String architecture(String cell) {
        return switch (cell.toLowerCase(Locale.ROOT)) {
            case "amd64", "x86_64", "x64" -> "amd64";
            case "arm64", "aarch64" -> "arm64";
            case "s390x", "ppc64le" -> cell.toLowerCase(Locale.ROOT);
            default -> throw new InputException('"' + cell + "\" is not amd64 or arm64").inField("arch");
        };
    }

    static boolean decidesCost(String column) {
        return REQUIRED.contains(column) || column.equals(ON_DEMAND);
    }

    /** A row that names no known provider belongs to the one whose names its own resembles. */
    static Optional<Cloud> cloudOf(Map<String, String> row) {
        return Cloud.named(row.getOrDefault("provider", "")).or(() -> Cloud.ofType(row.getOrDefault(NAME, "")));
    }
}
