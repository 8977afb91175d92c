package dev.stowage.cli.internal.render;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Text;
import io.vavr.collection.Vector;
import java.io.PrintWriter;
import java.util.regex.Pattern;

/**
 * Draws a document as GitHub's Markdown, short enough for a pull request's comment.
 *
 * <p>Any word that could be markup is set as code. A backslash would not do: code hosts look for mentions, links and
 * emoji after they have read the escapes, and leave only code alone.
 */
final class MarkdownRenderer {
    private static final int MOST_ROWS = 40;
    private static final Pattern MARKUP =
            Pattern.compile("[^\\p{L}\\p{N}(),.;:/=+%'\"?×→-]|://|(?i:www\\.)|:[^:]+:|%\\S*\\w");
    private static final Pattern OPENS_A_BLOCK = Pattern.compile("[-+=/:].*|\\d+[.)]");
    private static final Pattern BACKTICKS = Pattern.compile("`+");

    private final PrintWriter out;

    MarkdownRenderer(PrintWriter out) {
        this.out = out;
    }

    void write(Document document) {
        out.print("### " + line(document.caveats().prepend(document.headline()).mkString(" ")) + "\n");
        document.notes().forEach(note -> paragraph(line(note)));
        document.sections().filter(section -> !section.words().isEmpty()).forEach(this::section);
        document.footnotes().forEach(footnote -> paragraph("<sub>" + line(footnote) + "</sub>"));
    }

    private void section(Document.Section section) {
        boolean isFolded = section.style() == Document.Style.FOLDED;
        if (isFolded) {
            paragraph("<details><summary>\n\n" + line(section.title()) + "\n\n</summary>");
        } else if (!section.title().isEmpty()) {
            paragraph("#### " + line(section.title()));
        }
        section.words().forEach(this::block);
        if (isFolded) {
            paragraph("</details>");
        }
    }

    private void block(Block block) {
        if (block instanceof Block.Paragraph paragraph) {
            paragraph(line(paragraph.text()));
        } else if (block instanceof Block.Items list) {
            paragraph(list.items()
                    .take(MOST_ROWS)
                    .flatMap(item ->
                            item.lines().map(text -> "  - " + line(text)).prepend("- " + line(item.subject())))
                    .mkString("\n"));
            if (list.items().size() > MOST_ROWS) {
                paragraph("and " + (list.items().size() - MOST_ROWS) + " more, which -o json lists");
            }
        } else if (block instanceof Block.Code code) {
            String lines = code.lines().map(Text::safe).mkString("\n");
            String fence = "``" + fenceFor(lines);
            paragraph(fence + "\n" + lines + "\n" + fence);
        } else if (block instanceof Table table) {
            table(table.columns(MOST_ROWS));
            table.rest(MOST_ROWS).ifPresent(this::paragraph);
        }
    }

    private void table(Vector<Table.Column> columns) {
        paragraph(Vector.transpose(columns.map(column -> Vector.of(
                                cell(column.title()), column.holdsFigures() ? "--:" : "---")
                        .appendAll(column.cells().map(cell -> cell(cell.text())))))
                .map(row -> row.mkString("| ", " | ", " |"))
                .mkString("\n"));
    }

    private void paragraph(String markdown) {
        out.print("\n" + markdown + "\n");
    }

    private static String cell(String text) {
        return words(text).map(MarkdownRenderer::word).mkString(" ").replace("|", "\\|");
    }

    private static String line(String text) {
        return words(text)
                .zipWithIndex((word, index) ->
                        index == 0 && OPENS_A_BLOCK.matcher(word).matches() ? code(word) : word(word))
                .mkString(" ");
    }

    private static Vector<String> words(String text) {
        return Vector.of(Text.safe(text).strip().split(" +", -1));
    }

    private static String word(String word) {
        return MARKUP.matcher(word).find() ? code(word) : word;
    }

    private static String code(String word) {
        String fence = fenceFor(word);
        String padding = fence.length() > 1 ? " " : "";
        return fence + padding + word + padding + fence;
    }

    /** More backticks than any run of them in the text. */
    private static String fenceFor(String text) {
        return "`"
                .repeat(1
                        + BACKTICKS
                                .matcher(text)
                                .results()
                                .mapToInt(run -> run.group().length())
                                .max()
                                .orElse(0));
    }
}
