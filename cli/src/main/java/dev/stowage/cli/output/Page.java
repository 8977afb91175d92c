package dev.stowage.cli.output;

import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.UnaryOperator;

/** Text for people. Everything that passes through it is made {@link Text#safe safe}, and fitted to the terminal if there is one. */
public final class Page {
    private static final String GUTTER = "  ";

    private final PrintWriter out;
    private final Terminal terminal;
    private boolean atGap = true;

    Page(PrintWriter out) {
        this(out, Terminal.current());
    }

    Page(PrintWriter out, Terminal terminal) {
        this.out = out;
        this.terminal = terminal;
    }

    public void line(int depth, String text) {
        print("  ".repeat(depth) + Text.safe(text), UnaryOperator.identity());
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
        print(Text.safe(text), terminal::heading);
    }

    /**
     * Aligned columns, with text to the left and figures to the right. A column with only {@code -} in it is left out.
     * Columns that the terminal has no room for continue in another table, which repeats the first.
     */
    public void table(List<String> titles, Seq<List<String>> rows) {
        Vector<List<String>> cells = Vector.ofAll(rows).prepend(titles);
        Vector<String> names = padded(cells.map(row -> Text.safe(row.get(0))));
        Vector<String> lines = names;
        for (int i = 1; i < titles.size(); i++) {
            int column = i;
            Vector<String> values = cells.map(row -> Text.safe(row.get(column)));
            if (values.tail().exists(value -> !value.equals("-"))) {
                Vector<String> aligned = values.tail().forAll(Text::isFigure) ? alignedRight(values) : padded(values);
                if (!lines.equals(names)
                        && lines.head().length()
                                        + GUTTER.length()
                                        + aligned.head().length()
                                > terminal.width()) {
                    print(lines);
                    lines = names;
                }
                lines = lines.zipWith(aligned, (line, cell) -> line + GUTTER + cell);
            }
        }
        print(lines);
    }

    private static Vector<String> padded(Vector<String> values) {
        int width = values.map(String::length).max().get();
        return values.map(value -> value + " ".repeat(width - value.length()));
    }

    private static Vector<String> alignedRight(Vector<String> values) {
        int width = values.map(String::length).max().get();
        return values.map(value -> " ".repeat(width - value.length()) + value);
    }

    private void print(Vector<String> table) {
        gap();
        print(table.head(), terminal::bold);
        table.tail().forEach(row -> print(row, UnaryOperator.identity()));
    }

    /** Breaks a long line between words, and indents the rest below its start. A word is never cut, so names can be copied. */
    private void print(String line, UnaryOperator<String> style) {
        String rest = line.stripTrailing();
        String indent = " ".repeat(Math.min(rest.length() - rest.stripLeading().length() + 4, terminal.width() / 3));
        while (rest.length() > terminal.width()) {
            int start = rest.length() - rest.stripLeading().length();
            int space = rest.lastIndexOf(' ', terminal.width());
            space = space > start ? space : rest.indexOf(' ', start);
            if (space < 0) {
                break;
            }
            out.print(style.apply(rest.substring(0, space).stripTrailing()) + "\n");
            rest = indent + rest.substring(space).stripLeading();
        }
        out.print(style.apply(rest) + "\n");
        atGap = false;
    }
}
