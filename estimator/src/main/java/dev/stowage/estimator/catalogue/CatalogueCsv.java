package dev.stowage.estimator.catalogue;

import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.FormatSchema;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.dataformat.csv.CsvFactory;
import tools.jackson.dataformat.csv.CsvSchema;

/** Reads a catalogue in CSV. The header is the first row with a column {@code name}, and shows the separator. */
final class CatalogueCsv {
    private static final Pattern NAME_COLUMN =
            Pattern.compile("(?im)^\\h*\"?name\"? *([,;\\t|])|([,;\\t|]) *\"?name\"? *(?:[,;\\t|]|$)");

    private static final Pattern SUMMARY = Pattern.compile("(?i)(grand |sub)?totals?:?|sum:?|average:?");

    private final String file;
    private final List<String> header = new ArrayList<>();
    private final List<CatalogueRow> rows = new ArrayList<>();
    private final Map<String, CatalogueRow> rowsByName = new HashMap<>();

    private CatalogueCsv(String file) {
        this.file = file;
    }

    /** The rows, checked. */
    static List<CatalogueRow> read(String file, String text) {
        Matcher name = NAME_COLUMN.matcher(text);
        if (!name.find()) {
            throw new InputException("is no catalogue: it has no header with the columns name, vcpu and memory_mib")
                    .at(file);
        }
        String separator = name.group(1) != null ? name.group(1) : name.group(2);
        CatalogueCsv csv = new CatalogueCsv(file);
        csv.parse(text, separator.charAt(0));
        if (csv.rows.isEmpty()) {
            throw new InputException("has a header, but no instance type").at(file);
        }
        return csv.rows;
    }

    private void parse(String text, char separator) {
        int line = 1;
        CsvSchema schema = CsvSchema.emptySchema().withColumnSeparator(separator);
        try (JsonParser parser = new CsvFactory()
                .createParser(
                        new ObjectReadContext.Base() {
                            @Override
                            public FormatSchema getSchema() {
                                return schema;
                            }
                        },
                        text)) {
            List<String> cells = new ArrayList<>();
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_STRING) {
                    line = cells.isEmpty() ? parser.currentTokenLocation().getLineNr() : line;
                    cells.add(parser.getString().strip());
                } else if (token == JsonToken.END_ARRAY) {
                    accept(cells);
                    cells.clear();
                }
            }
        } catch (InputException problem) {
            throw problem.at(file + ":" + line);
        } catch (JacksonException malformed) {
            throw new InputException("is not CSV: " + malformed.getOriginalMessage()).at(file + ":" + line);
        }
    }

    private void accept(List<String> cells) {
        if (cells.stream().allMatch(String::isEmpty) || cells.get(0).startsWith("#")) {
            return;
        }
        if (!header.isEmpty()) {
            addRow(cells);
        } else if (cells.stream().anyMatch("name"::equalsIgnoreCase)) {
            cells.forEach(cell -> header.add(cell.toLowerCase(Locale.ROOT).replaceAll("[\\h-]+", "_")));
            checkHeader();
        }
    }

    private void checkHeader() {
        for (Column column : Column.REQUIRED) {
            if (!header.contains(column.toString())) {
                throw new InputException(
                        "the header has no column " + column + "; it has " + String.join(", ", header));
            }
        }
        for (String column : header) {
            if (!column.isEmpty() && header.indexOf(column) != header.lastIndexOf(column)) {
                throw new InputException("the header has the column " + column + " twice");
            }
            // Other columns are ignored, so a slip here would silently leave the list prices in force.
            Optional<String> meant = Suggestions.nearest(column, List.of("on_demand_usd", "spot_usd"));
            if (meant.isPresent() && !header.contains(meant.get())) {
                throw new InputException(
                        "the header has a column \"" + column + "\"; did you mean \"" + meant.get() + "\"?");
            }
        }
    }

    private void addRow(List<String> cells) {
        // A short row may be a file that was cut off, whose missing price must not pass for none.
        boolean isShort = header.stream()
                .skip(cells.size())
                .map(Column::named)
                .anyMatch(column ->
                        column != null && (column == Column.ON_DEMAND_USD || Column.REQUIRED.contains(column)));
        if (isShort || cells.stream().skip(header.size()).anyMatch(cell -> !cell.isEmpty())) {
            throw new InputException("has " + cells.size() + " cells, and the header has " + header.size());
        }
        Map<String, String> given = new HashMap<>();
        for (int i = 0; i < header.size(); i++) {
            given.put(header.get(i), i < cells.size() ? cells.get(i) : "");
        }
        CatalogueRow row = CatalogueRow.checked(given);
        if (SUMMARY.matcher(row.name()).matches()) {
            throw new InputException("is a spreadsheet's summary and no instance type; delete the row")
                    .inObject(row.name());
        }
        CatalogueRow earlier = rowsByName.put(row.name().toLowerCase(Locale.ROOT), row);
        if (earlier != null && !earlier.equals(row)) {
            throw new InputException("is listed twice, with different cells; a catalogue is for one region")
                    .inObject(row.name());
        }
        rows.add(row);
    }
}
