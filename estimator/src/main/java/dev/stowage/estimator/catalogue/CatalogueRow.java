package dev.stowage.estimator.catalogue;

import dev.stowage.snapshot.model.InputException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** What one source says of one instance type, with each cell in its plain spelling. Immutable. */
final class CatalogueRow {
    static final CatalogueRow EMPTY = of(Map.of());

    /** An empty cell is kept only for a price, where it says that the type is not sold that way. */
    private final Map<Column, String> cells;

    private CatalogueRow(Map<Column, String> cells) {
        this.cells = cells;
    }

    /**
     * A user's cells by the names of their columns. Unknown columns are ignored.
     *
     * @throws InputException naming the type and column
     */
    static CatalogueRow checked(Map<String, String> given) {
        try {
            CatalogueRow row = of(given, Column::plain);
            for (Column column : Column.REQUIRED) {
                if (row.get(column).isEmpty()) {
                    throw new InputException("is required").inField(column.toString());
                }
            }
            return row;
        } catch (InputException problem) {
            throw problem.inObject(given.getOrDefault("name", "").strip());
        }
    }

    /** Cells that are plain already. */
    static CatalogueRow of(Map<String, String> plain) {
        return of(plain, (column, cell) -> cell);
    }

    private static CatalogueRow of(Map<String, String> given, BiFunction<Column, String, String> spelling) {
        Map<Column, String> cells = new EnumMap<>(Column.class);
        given.forEach((name, cell) -> {
            Column column = Column.named(name);
            if (column != null && (column.isPrice() || !cell.isBlank())) {
                cells.put(column, spelling.apply(column, cell));
            }
        });
        return new CatalogueRow(cells);
    }

    /** Whether the source has a cell there, which for a price may be empty. */
    boolean has(Column column) {
        return cells.containsKey(column);
    }

    /** Empty if there is no such cell. */
    String get(Column column) {
        String cell = cells.get(column);
        return cell == null ? "" : cell;
    }

    String name() {
        return get(Column.NAME);
    }

    /** A row that names no known provider belongs to the one whose names its own resembles. */
    Optional<Cloud> cloud() {
        return Cloud.named(get(Column.PROVIDER)).or(() -> Cloud.ofType(name()));
    }

    /** This row with a later source's cells in place of its own. An empty cell replaces nothing but a price. */
    CatalogueRow under(CatalogueRow later) {
        if (cells.isEmpty()) {
            return later;
        }
        Map<Column, String> merged = new EnumMap<>(cells);
        merged.putAll(later.cells);
        return new CatalogueRow(merged);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CatalogueRow that && cells.equals(that.cells);
    }

    @Override
    public int hashCode() {
        return cells.hashCode();
    }
}
