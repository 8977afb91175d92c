package dev.stowage.estimator.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.vavr.Lazy;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The built-in instance types of one cloud, from a resource with a line for each family:
 *
 * <pre>NAMES SIZES GIB USD [COLUMN=VALUE | &#64;PROFILE]...</pre>
 *
 * <ul>
 *   <li>In NAMES, {@code %} stands for the size. A size is its number of vCPUs, or {@code NAME:VCPUS} where the name does not follow from that.
 *   <li>A value is one for all sizes, one for each ({@code 1/1/4}), or steps: {@code 3,16:8} is 3, and 8 from 16 vCPUs on.
 *       A number that ends in {@code *} is for each vCPU.
 *   <li>A line {@code @PROFILE COLUMN=VALUE...} names values that many families share.
 * </ul>
 *
 * <p>A look-up by name expands only the lines that could hold the name, so a small cluster does not pay for the table.
 */
final class FamilyTable {
    private static final Map<Cloud, FamilyTable> LOADED = new ConcurrentHashMap<>();
    private static final BigDecimal MIB_PER_GIB = BigDecimal.valueOf(1024);

    /** A line of the table. The names of its types, in lower case, all have the prefix and the suffix. */
    private record Family(String prefix, String suffix, Lazy<Map<String, CatalogueRow>> rows) {}

    private final Cloud cloud;
    private final List<Family> families = new ArrayList<>();
    private final Map<String, List<String>> profiles = new HashMap<>();

    private final Lazy<Map<String, CatalogueRow>> all = Lazy.of(this::expandAll);

    private FamilyTable(Cloud cloud) {
        this.cloud = cloud;
        try (InputStream in = requireNonNull(FamilyTable.class.getResourceAsStream(cloud + ".txt"))) {
            for (String line : split(new String(in.readAllBytes(), UTF_8), "\r\n")) {
                if (line.startsWith("@")) {
                    List<String> words = split(line, " ");
                    profiles.put(words.get(0), words.subList(1, words.size()));
                } else if (!line.startsWith("#")) {
                    String names = line.substring(0, line.indexOf(' ')).toLowerCase(Locale.ROOT);
                    int size = names.indexOf('%');
                    families.add(new Family(
                            names.substring(0, size), names.substring(size + 1), Lazy.of(() -> expand(line))));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static FamilyTable of(Cloud cloud) {
        return LOADED.computeIfAbsent(cloud, FamilyTable::new);
    }

    /** In lower case, and sorted. */
    Set<String> names() {
        return all.get().keySet();
    }

    private Map<String, CatalogueRow> expandAll() {
        Map<String, CatalogueRow> sorted = new TreeMap<>();
        families.forEach(family -> sorted.putAll(family.rows().get()));
        return new LinkedHashMap<>(sorted);
    }

    /** The name is in lower case. */
    Optional<CatalogueRow> row(String name) {
        if (all.isEvaluated()) {
            return Optional.ofNullable(all.get().get(name));
        }
        for (Family family : families) {
            CatalogueRow row = name.startsWith(family.prefix()) && name.endsWith(family.suffix())
                    ? family.rows().get().get(name)
                    : null;
            if (row != null) {
                return Optional.of(row);
            }
        }
        return Optional.empty();
    }

    private Map<String, CatalogueRow> expand(String line) {
        List<String> words = split(line, " ");
        Map<String, String> columns = new LinkedHashMap<>();
        for (String word : words.subList(4, words.size())) {
            for (String setting : profiles.getOrDefault(word, List.of(word))) {
                columns.put(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
            }
        }
        Map<String, CatalogueRow> rows = new HashMap<>();
        for (String size : split(words.get(1), ",")) {
            int colon = size.indexOf(':');
            int vcpus = Integer.parseInt(size.substring(colon + 1));
            int position = rows.size();
            Map<String, String> row = new HashMap<>();
            String name = words.get(0).replace("%", colon < 0 ? sizeName(vcpus) : size.substring(0, colon));
            row.put("name", name);
            row.put("provider", cloud.toString());
            row.put("vcpu", Integer.toString(vcpus));
            row.put("memory_mib", mebibytes(value(words.get(2), position, vcpus)));
            row.put("on_demand_usd", value(words.get(3), position, vcpus));
            columns.forEach((column, spelling) -> row.put(column, value(spelling, position, vcpus)));
            rows.put(name.toLowerCase(Locale.ROOT), CatalogueRow.of(row));
        }
        return rows;
    }

    private String sizeName(int vcpus) {
        if (cloud != Cloud.AWS) {
            return Integer.toString(vcpus);
        }
        return switch (vcpus) {
            case 1 -> "medium";
            case 2 -> "large";
            case 4 -> "xlarge";
            default -> vcpus / 4 + "xlarge";
        };
    }

    private static String mebibytes(String gibibytes) {
        return new BigDecimal(gibibytes)
                .multiply(MIB_PER_GIB)
                .setScale(0, RoundingMode.HALF_UP)
                .toPlainString();
    }

    private static String value(String spelling, int position, int vcpus) {
        if (spelling.contains("/")) {
            return split(spelling, "/").get(position);
        }
        String value = "";
        for (String step : split(spelling, ",")) {
            int colon = step.indexOf(':');
            if (colon < 0 || vcpus >= Integer.parseInt(step.substring(0, colon))) {
                value = step.substring(colon + 1);
            }
        }
        return value.endsWith("*")
                ? new BigDecimal(value.substring(0, value.length() - 1))
                        .multiply(BigDecimal.valueOf(vcpus))
                        .stripTrailingZeros()
                        .toPlainString()
                : value;
    }

    private static List<String> split(String text, String separators) {
        List<String> parts = new ArrayList<>();
        for (StringTokenizer tokens = new StringTokenizer(text, separators); tokens.hasMoreTokens(); ) {
            parts.add(tokens.nextToken());
        }
        return parts;
    }
}
