package dev.stowage.cli.output;

import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.io.PrintWriter;
import java.util.List;

/** Text for a terminal. Everything that passes through it is made {@link Text#safe safe}. */
public final class Page {
    private final PrintWriter out;
    private boolean atGap = true;

    Page(PrintWriter out) {
        this.out = out;
    }

    public void line(int depth, String text) {
        out.print("  ".repeat(depth) + Text.safe(text).stripTrailing() + "\n");
        atGap = false;
    }

    /** An empty line, unless there is one already. */
    public void gap() {
        if (!atGap) {
            out.print('\n');
        }
        atGap = true;
    }

    public void heading(String text) {
        gap();
        line(0, text);
    }

    /** Aligned columns, the first to the left and figures to the right. A column with only {@code -} in it is left out. */
    public void table(List<String> titles, Seq<List<String>> rows) {
        Vector<List<String>> cells = Vector.ofAll(rows)
                .prepend(titles)
                .map(row -> row.stream().map(Text::safe).toList());
        List<StringBuilder> lines = cells.map(unused -> new StringBuilder()).toJavaList();
        for (int i = 0; i < titles.size(); i++) {
            int column = i;
            Vector<String> values = cells.map(row -> row.get(column));
            if (column == 0 || values.tail().exists(value -> !value.equals("-"))) {
                int width = values.map(String::length).max().get();
                boolean figures = column > 0 && values.tail().forAll(value -> value.matches("[-+\\d.%/]*"));
                values.forEachWithIndex((value, row) -> lines.get(row)
                        .append(
                                figures
                                        ? " ".repeat(width - value.length()) + value
                                        : value + " ".repeat(width - value.length()))
                        .append("  "));
            }
        }
        gap();
        lines.forEach(line -> line(0, line.toString()));
    }
}
