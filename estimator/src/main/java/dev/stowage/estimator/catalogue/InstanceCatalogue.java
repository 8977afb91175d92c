package dev.stowage.estimator.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stowage.estimator.catalogue.AwsOutput.SpotPrice;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.model.InputException;
import io.vavr.collection.Vector;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Instance types and their prices: the built-in table, with a user's catalogues laid over it. Immutable.
 *
 * <ul>
 *   <li>A later source replaces an earlier one's cells. An empty cell replaces nothing but a price.
 *   <li>Prices of two regions are never compared: once a source has a cloud's prices in a region other than the built-in
 *       table's, that table gives the cloud's sizes alone.
 * </ul>
 */
public final class InstanceCatalogue {
    private static final InstanceCatalogue BUILT_IN = new InstanceCatalogue(Map.of(), Map.of());

    /** By the type's name in lower case, since Azure's labels spell names both ways. */
    private final Map<String, Map<String, String>> rows;

    private final Map<String, Map<String, SpotPrice>> spotPrices;
    private final Set<Cloud> pricedElsewhere = EnumSet.noneOf(Cloud.class);
    private final Map<String, Optional<InstanceType>> types = new ConcurrentHashMap<>();

    private InstanceCatalogue(Map<String, Map<String, String>> rows, Map<String, Map<String, SpotPrice>> spotPrices) {
        this.rows = rows;
        this.spotPrices = spotPrices;
        for (Map<String, String> row : rows.values()) {
            String region = row.getOrDefault(Columns.REGION, "");
            if (!region.isEmpty() && !row.getOrDefault(Columns.ON_DEMAND, "").isEmpty()) {
                Columns.cloudOf(row)
                        .filter(cloud -> !cloud.region().equals(region))
                        .ifPresent(pricedElsewhere::add);
            }
        }
    }

    /** The common current families of each {@link Cloud}, at their on-demand list prices. */
    public static InstanceCatalogue builtIn() {
        return BUILT_IN;
    }

    /**
     * This catalogue with a file laid over it, in any of the forms that {@code docs/instance-types.md} lists.
     *
     * @throws InputException naming the file, line, type and column
     */
    public InstanceCatalogue with(Path file) {
        return DumpReader.readText(file, content -> {
            BufferedReader text = new BufferedReader(new InputStreamReader(content, UTF_8));
            if (startsAsJson(text)) {
                AwsOutput output = AwsOutput.read(file.toString(), text);
                return with(output.rows, output.spotPrices);
            }
            StringWriter csv = new StringWriter();
            text.transferTo(csv);
            return with(CatalogueCsv.read(file.toString(), csv.toString()), List.of());
        });
    }

    private static boolean startsAsJson(BufferedReader text) throws IOException {
        char[] start = new char[256];
        text.mark(start.length);
        String first = new String(start, 0, Math.max(0, text.read(start))).stripLeading();
        text.reset();
        return first.startsWith("{") || first.startsWith("[");
    }

    /**
     * This catalogue with rows laid over it, each a map from the names of the CSV's columns to its cells.
     *
     * @throws InputException naming the type and column
     */
    public InstanceCatalogue withRows(List<Map<String, String>> more) {
        return with(more.stream().map(Columns::checked).toList(), List.of());
    }

    private InstanceCatalogue with(List<Map<String, String>> moreRows, List<SpotPrice> moreSpotPrices) {
        Map<String, Map<String, String>> allRows = new HashMap<>(rows);
        moreRows.forEach(
                row -> allRows.merge(key(row.getOrDefault(Columns.NAME, "")), row, InstanceCatalogue::overlay));
        Map<String, Map<String, SpotPrice>> allSpot = new HashMap<>();
        spotPrices.forEach((type, byZone) -> allSpot.put(type, new HashMap<>(byZone)));
        Comparator<SpotPrice> age = Comparator.comparing(SpotPrice::since).thenComparing(SpotPrice::price);
        for (SpotPrice price : moreSpotPrices) {
            allSpot.computeIfAbsent(key(price.type()), unused -> new HashMap<>())
                    .merge(price.zone(), price, (a, b) -> age.compare(a, b) > 0 ? a : b);
        }
        return new InstanceCatalogue(allRows, allSpot);
    }

    private static Map<String, String> overlay(Map<String, String> below, Map<String, String> above) {
        if (below.isEmpty()) {
            return above;
        }
        Map<String, String> merged = new HashMap<>(below);
        above.forEach((column, cell) -> {
            if (!cell.isEmpty() || column.equals(Columns.ON_DEMAND) || column.equals(Columns.SPOT)) {
                merged.put(column, cell);
            }
        });
        return merged;
    }

    /** The name may be in any case. */
    public Optional<InstanceType> type(String name) {
        return types.computeIfAbsent(key(name), this::find);
    }

    private Optional<InstanceType> find(String key) {
        Map<String, String> own = rows.getOrDefault(key, Map.of());
        Optional<Cloud> cloud = own.isEmpty() ? Cloud.ofType(key) : Columns.cloudOf(own);
        Map<String, String> builtIn =
                cloud.flatMap(known -> FamilyTable.of(known).row(key)).orElse(Map.of());
        if (own.isEmpty() && builtIn.isEmpty()) {
            return Optional.empty();
        }
        boolean elsewhere = cloud.filter(pricedElsewhere::contains).isPresent();
        Map<String, String> facts = overlay(elsewhere ? overlay(builtIn, Map.of(Columns.ON_DEMAND, "")) : builtIn, own);
        Map<String, BigDecimal> spot = new HashMap<>();
        spotPrices.getOrDefault(key, Map.of()).forEach((zone, price) -> spot.put(zone, price.price()));
        return Optional.of(
                new InstanceType(facts, spot, !builtIn.isEmpty() && !elsewhere && !own.containsKey(Columns.ON_DEMAND)));
    }

    /** A cloud's types, and those of no known cloud, sorted by name. */
    public Vector<InstanceType> typesOf(Cloud cloud) {
        SortedSet<String> names = new TreeSet<>(rows.keySet());
        FamilyTable.of(cloud).rows().forEach(row -> names.add(key(row.getOrDefault(Columns.NAME, ""))));
        return Vector.ofAll(names.stream()
                .flatMap(name -> type(name).stream())
                .filter(type -> type.cloud().orElse(cloud) == cloud));
    }

    /** The types that a user's catalogues list, sorted by name. */
    public Vector<InstanceType> ownTypes() {
        return Vector.ofAll(rows.keySet().stream().sorted().flatMap(name -> type(name).stream()));
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
