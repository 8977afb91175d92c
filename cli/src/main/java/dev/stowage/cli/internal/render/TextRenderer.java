package dev.stowage.cli.internal.render;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Text;
import io.vavr.collection.Vector;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Draws a document as text. All of it is made {@link Text#safe safe}, and fitted to the terminal if there is one. */
final class TextRenderer {
    private static final String GUTTER = "  ";

    private final PrintWriter out;
    private final Terminal terminal;
    private boolean atGap = true;

    TextRenderer(PrintWriter out, Terminal terminal) {
        this.out = out;
        this.terminal = terminal;
    }

    void write(Document document) {
        print(Text.safe(document.caveats().prepend(document.headline()).mkString(" ")), terminal::bold);
        document.notes().forEach(note -> line(0, note));
        document.sections().filter(section -> !section.words().isEmpty()).forEach(this::section);
        if (!document.footnotes().isEmpty()) {
            gap();
            document.footnotes().forEach(footnote -> line(0, footnote));
        }
    }

    private void section(Document.Section section) {
        gap();
        int depth = section.title().isEmpty() ? 0 : 1;
        if (depth > 0) {
            print(Text.safe(section.title()), terminal::heading);
        }
        section.words().forEachWithIndex((block, index) -> {
            if (index > 0) {
                gap();
            }
            block(block, depth);
        });
    }

    private void block(Block block, int depth) {
        if (block instanceof Block.Paragraph paragraph) {
            line(depth, paragraph.text());
        } else if (block instanceof Block.Items list) {
            for (Block.Item item : list.items()) {
                line(depth, item.subject());
                item.lines().forEach(line -> line(depth + 1, line));
            }
        } else if (block instanceof Block.Code code) {
            code.lines().forEach(line -> out.print(GUTTER.repeat(depth) + Text.safe(line) + "\n"));
            atGap = false;
        } else if (block instanceof Table table) {
            table(table.columns(Integer.MAX_VALUE).map(TextRenderer::aligned), depth);
            table.rest(Integer.MAX_VALUE).ifPresent(rest -> line(depth, rest));
        }
    }

    private void line(int depth, String text) {
        print(GUTTER.repeat(depth) + Text.safe(text), UnaryOperator.identity());
    }

    /** An empty line, unless there is one already. */
    private void gap() {
        if (!atGap) {
            out.print('\n');
        }
        atGap = true;
    }

    /** Columns that the terminal has no room for continue in another table, which repeats the first. */
    private void table(Vector<Vector<String>> columns, int depth) {
        Vector<String> names = columns.head().map(name -> GUTTER.repeat(depth) + name);
        Vector<String> lines = names;
        for (Vector<String> column : columns.tail()) {
            if (!lines.equals(names) && (lines.head() + GUTTER + column.head()).length() > terminal.width()) {
                print(lines);
                gap();
                lines = names;
            }
            lines = lines.zipWith(column, (line, cell) -> line + GUTTER + cell);
        }
        print(lines);
    }

    private static Vector<String> aligned(Table.Column column) {
        Vector<String> texts = column.cells()
                .map(Table.Cell::text)
                .prepend(column.title().toUpperCase(Locale.ROOT))
                .map(Text::safe);
        int width = texts.map(String::length).max().get();
        return texts.map(text -> column.holdsFigures()
                ? " ".repeat(width - text.length()) + text
                : text + " ".repeat(width - text.length()));
    }

    private void print(Vector<String> table) {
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
