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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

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
    private static final CatalogueRow NO_PRICE = CatalogueRow.of(Map.of("on_demand_usd", ""));
    private static final InstanceCatalogue BUILT_IN = new InstanceCatalogue(Map.of(), Map.of());

    /** By the type's name in lower case, since Azure's labels spell names both ways. */
    private final Map<String, CatalogueRow> rows;

    private final Map<String, Map<String, SpotPrice>> spotPrices;
    private final Set<Cloud> pricedElsewhere = EnumSet.noneOf(Cloud.class);
    private final Map<String, Optional<InstanceType>> types = new ConcurrentHashMap<>();
    private final Map<Cloud, Vector<InstanceType>> byCloud = new ConcurrentHashMap<>();

    private InstanceCatalogue(Map<String, CatalogueRow> rows, Map<String, Map<String, SpotPrice>> spotPrices) {
        this.rows = rows;
        this.spotPrices = spotPrices;
        for (CatalogueRow row : rows.values()) {
            String region = row.get(Column.REGION);
            if (!region.isEmpty() && !row.get(Column.ON_DEMAND_USD).isEmpty()) {
                row.cloud().filter(cloud -> !cloud.region().equals(region)).ifPresent(pricedElsewhere::add);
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
        return with(more.stream().map(CatalogueRow::checked).toList(), List.of());
    }

    private InstanceCatalogue with(List<CatalogueRow> moreRows, List<SpotPrice> moreSpotPrices) {
        Map<String, CatalogueRow> allRows = new LinkedHashMap<>(rows);
        moreRows.forEach(row -> allRows.merge(key(row.name()), row, CatalogueRow::under));
        Map<String, Map<String, SpotPrice>> allSpot = new HashMap<>();
        spotPrices.forEach((type, byZone) -> allSpot.put(type, new HashMap<>(byZone)));
        Comparator<SpotPrice> age = Comparator.comparing(SpotPrice::since).thenComparing(SpotPrice::price);
        for (SpotPrice price : moreSpotPrices) {
            allSpot.computeIfAbsent(key(price.type()), unused -> new HashMap<>())
                    .merge(price.zone(), price, (a, b) -> age.compare(a, b) > 0 ? a : b);
        }
        return new InstanceCatalogue(allRows, allSpot);
    }

    /** The name may be in any case. */
    public Optional<InstanceType> type(String name) {
        return types.computeIfAbsent(key(name), this::find);
    }

    private Optional<InstanceType> find(String key) {
        Optional<CatalogueRow> own = Optional.ofNullable(rows.get(key));
        Optional<Cloud> cloud = own.isEmpty() ? Cloud.ofType(key) : own.get().cloud();
        Optional<CatalogueRow> builtIn =
                cloud.flatMap(known -> FamilyTable.of(known).row(key));
        if (own.isEmpty() && builtIn.isEmpty()) {
            return Optional.empty();
        }
        CatalogueRow below = builtIn.orElse(CatalogueRow.EMPTY);
        CatalogueRow above = own.orElse(CatalogueRow.EMPTY);
        boolean elsewhere = cloud.filter(pricedElsewhere::contains).isPresent();
        boolean listPrice = builtIn.isPresent() && !elsewhere && !above.has(Column.ON_DEMAND_USD);
        Map<String, BigDecimal> spot = new HashMap<>();
        spotPrices.getOrDefault(key, Map.of()).forEach((zone, price) -> spot.put(zone, price.price()));
        return Optional.of(new InstanceType((elsewhere ? below.under(NO_PRICE) : below).under(above), spot, listPrice));
    }

    /** A cloud's types, and those of no known cloud, sorted by name. */
    public Vector<InstanceType> typesOf(Cloud cloud) {
        return byCloud.computeIfAbsent(cloud, this::findAll);
    }

    private Vector<InstanceType> findAll(Cloud cloud) {
        return Vector.ofAll(Stream.concat(
                        rows.keySet().stream(),
                        FamilyTable.of(cloud).names().stream().filter(name -> !rows.containsKey(name)))
                .sorted()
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
