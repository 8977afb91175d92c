package dev.stowage.cli.html;

import dev.stowage.cli.output.Text;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/** A table under construction. As on the terminal, a column with only {@code -} in it is left out, and figures go to the right. */
public final class Table {
    /** A cell's text, and the length of a bar beside it, from 0 to 1. */
    public record Cell(String text, OptionalDouble bar) {
        public static Cell of(Object value) {
            return new Cell(value.toString(), OptionalDouble.empty());
        }

        public static Cell withBar(Object value, double part, double whole) {
            return new Cell(value.toString(), OptionalDouble.of(whole == 0 ? 0 : part / whole));
        }
    }

    private record Row(String element, Vector<Cell> cells) {}

    private final List<String> titles;
    private final List<Row> rows = new ArrayList<>();

    public Table(List<String> titles) {
        this.titles = titles;
    }

    public Table row(Iterable<Cell> cells) {
        rows.add(new Row("tr", Vector.ofAll(cells)));
        return this;
    }

    /** A row that stands out. */
    public Table chosenRow(Iterable<Cell> cells) {
        rows.add(new Row("tr.chosen", Vector.ofAll(cells)));
        return this;
    }

    public Table textRows(Seq<List<String>> texts) {
        texts.forEach(row -> row(Vector.ofAll(row).map(Cell::of)));
        return this;
    }

    public Html html() {
        Vector<Integer> columns = Vector.range(0, titles.size())
                .filter(column ->
                        column == 0 || !all(column, cell -> cell.text().equals("-")));
        Vector<String> alignments = Vector.range(0, titles.size())
                .map(column -> column > 0 && all(column, cell -> cell.bar().isEmpty() && Text.isFigure(cell.text()))
                        ? ".number"
                        : "");
        Html head =
                Html.of("tr").addAll(columns.map(column -> Html.of("th" + alignments.get(column), titles.get(column))));
        Vector<Html> body = Vector.ofAll(rows)
                .map(row -> Html.of(row.element())
                        .addAll(columns.map(column -> cell(row.cells().get(column), alignments.get(column)))));
        return Html.of("div.panel.scroll")
                .add(Html.of("table")
                        .add(Html.of("thead").add(head), Html.of("tbody").addAll(body)));
    }

    private boolean all(int column, Predicate<Cell> test) {
        return rows.stream().allMatch(row -> test.test(row.cells().get(column)));
    }

    private static Html cell(Cell cell, String alignment) {
        if (cell.bar().isEmpty()) {
            return Html.of("td" + alignment, cell.text());
        }
        Html bar = Html.of("span.track")
                .add(Html.of("i")
                        .with("style", "width:" + Html.percent(cell.bar().getAsDouble())));
        return Html.of("td").add(Html.of("div.meter").add(Html.of("span.value", cell.text()), bar));
    }
}
