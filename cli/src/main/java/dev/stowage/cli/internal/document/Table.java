package dev.stowage.cli.internal.document;

import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/**
 * A table under construction.
 *
 * <ul>
 *   <li>A column with no value in any row is left out, unless it is the first.
 *   <li>A column of figures is aligned to the right, and all its prices have the same number of decimals.
 * </ul>
 */
public final class Table implements Block {
    private static final String NO_VALUE = "-";
    private static final Pattern FIGURE = Pattern.compile("[-+\\d.,%/]*");

    /** A cell as it is drawn: its text, and on a page a bar beside it, from 0 to 1. */
    public record Cell(String text, OptionalDouble bar) {}

    /** A column as it is drawn. */
    public record Column(String title, boolean holdsFigures, Vector<Cell> cells) {}

    private record Barred(Object value, double share) {}

    private final Vector<String> titles;
    private final List<Vector<Object>> rows = new ArrayList<>();
    private int highlighted = -1;
    private int mostRows = Integer.MAX_VALUE;

    /** Titles are written as in a sentence, such as {@code New nodes}. */
    public Table(String... titles) {
        this.titles = Vector.of(titles);
    }

    /** A value for {@link #row} that a page draws with a bar. */
    public static Object bar(Object value, double part, double whole) {
        return new Barred(value, whole == 0 ? 0 : part / whole);
    }

    /** One value for each title. A {@link BigDecimal} is a price. An empty {@link Optional} or string is no value. */
    public Table row(Object... values) {
        if (values.length != titles.size()) {
            throw new IllegalArgumentException(values.length + " values for " + titles);
        }
        rows.add(Vector.of(values));
        return this;
    }

    /** Makes the row that was added last stand out on a page. */
    public Table highlight() {
        highlighted = rows.size() - 1;
        return this;
    }

    /** Shows only the first rows, and says how many more there are. */
    public Table limit(int count) {
        mostRows = count;
        return this;
    }

    @Override
    public boolean isEmpty() {
        return rows.isEmpty();
    }

    public boolean isHighlighted(int row) {
        return row == highlighted;
    }

    /** The columns to draw, in a form that has room for so many rows. */
    public Vector<Column> columns(int room) {
        Vector<Vector<Object>> shown = Vector.ofAll(rows).take(Math.min(room, mostRows));
        return Vector.range(0, titles.size()).flatMap(index -> {
            Vector<Object> values = shown.map(row -> row.get(index));
            int decimals = Money.decimalsFor(
                    values.map(Table::bare).filter(BigDecimal.class::isInstance).map(BigDecimal.class::cast));
            Vector<Cell> cells = values.map(value -> cell(value, decimals));
            boolean figures = index > 0
                    && cells.forAll(cell -> FIGURE.matcher(cell.text()).matches());
            return index > 0 && cells.forAll(cell -> cell.text().equals(NO_VALUE))
                    ? Vector.empty()
                    : Vector.of(new Column(titles.get(index), figures, cells));
        });
    }

    /** What to say of the rows that {@link #columns} leaves out. */
    public Optional<String> rest(int room) {
        int hidden = rows.size() - Math.min(room, mostRows);
        return hidden > 0
                ? Optional.of("and " + Phrases.count(hidden, "more row") + ", which -o json lists")
                : Optional.empty();
    }

    private static Cell cell(Object value, int decimals) {
        Object bare = bare(value);
        String text = bare instanceof BigDecimal price ? Money.amount(price, decimals) : bare.toString();
        return text.isEmpty() || text.equals(NO_VALUE)
                ? new Cell(NO_VALUE, OptionalDouble.empty())
                : new Cell(
                        text,
                        value instanceof Barred barred ? OptionalDouble.of(barred.share()) : OptionalDouble.empty());
    }

    private static Object bare(Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.isPresent() ? optional.get() : "";
        }
        return value instanceof Barred barred ? bare(barred.value()) : value;
    }
}
