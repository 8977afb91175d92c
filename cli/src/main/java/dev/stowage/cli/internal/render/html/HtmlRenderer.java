package dev.stowage.cli.internal.render.html;

import static java.util.Objects.requireNonNull;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Chart;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.NodeChart;
import dev.stowage.cli.internal.document.Table;
import io.vavr.collection.Vector;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Draws a document as a page. It has no script, and its policy forbids loading anything. */
public final class HtmlRenderer {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en"><head><meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            """;
    private static final int MOST_ROWS = 5000;
    private static final int OPEN_ITEMS = 36;

    private HtmlRenderer() {}

    public static void write(String command, Document document, PrintWriter out) {
        Palette palette = new Palette(document.sections()
                .flatMap(Document.Section::blocks)
                .flatMap(block -> block instanceof NodeChart chart ? Vector.of(chart) : Vector.empty()));
        Html header = Html.of("header")
                .add(Html.of("div.brand", "stowage " + command), Html.of("h1", document.headline()))
                .addAll(document.caveats().map(caveat -> Html.of("p.caveat", caveat)))
                .addAll(document.notes().map(note -> Html.of("p", note)))
                .add(Html.of("div.figures").addAll(document.figures().map(HtmlRenderer::figure)));
        Html main = Html.of("main")
                .add(header)
                .addAll(document.sections().map(section -> section(section, palette)))
                .add(Html.of("footer.quiet").addAll(document.footnotes().map(note -> Html.of("p", note))));
        out.print(HEAD);
        Html.of("title", "Stowage " + command + ": " + document.headline()).writeTo(out);
        out.print("\n<style>\n" + styles() + "</style></head>\n");
        Html.of("body").add(main).writeTo(out);
        out.print("</html>\n");
    }

    private static Html figure(Document.Figure figure) {
        return Html.of(figure.isBad() ? "div.figure.bad" : "div.figure")
                .add(Html.of("b", figure.value()), Html.of("span", figure.label()));
    }

    private static Html section(Document.Section section, Palette palette) {
        Html frame = Html.of("section");
        if (section.style() == Document.Style.FOLDED) {
            frame = Html.of("details").add(Html.of("summary", section.title()));
        } else if (!section.title().isEmpty()) {
            frame.add(Html.of("h2", section.title()));
        }
        return frame.addAll(section.blocks().map(block -> block(block, palette)));
    }

    private static Html block(Block block, Palette palette) {
        if (block instanceof Block.Paragraph paragraph) {
            return Html.of("p", paragraph.text());
        } else if (block instanceof Block.Items list) {
            return items(list.items());
        } else if (block instanceof Block.Code code) {
            return Html.of("pre.panel.scroll").addAll(code.lines().map(line -> Html.of("div", line)));
        } else if (block instanceof Table table) {
            return table(table);
        } else if (block instanceof Chart chart) {
            return new ChartDrawing(chart).html();
        }
        return NodeCards.of((NodeChart) block, palette);
    }

    private static Html items(Vector<Block.Item> items) {
        if (items.forAll(item -> item.lines().isEmpty() && item.badge().isEmpty())) {
            return Html.of("ul.panel").addAll(items.map(item -> Html.of("li", item.subject())));
        }
        Html list = Html.of("div").addAll(items.take(OPEN_ITEMS).map(HtmlRenderer::item));
        return items.size() <= OPEN_ITEMS
                ? list
                : list.add(Html.of("details")
                        .add(Html.of("summary", (items.size() - OPEN_ITEMS) + " more"))
                        .addAll(items.drop(OPEN_ITEMS).map(HtmlRenderer::item)));
    }

    private static Html item(Block.Item item) {
        Html panel = Html.of("div.panel.item");
        if (!item.badge().isEmpty()) {
            panel.add(Html.of("span.badge.bad", item.badge()));
        }
        return panel.add(Html.of("b", item.subject())).addAll(item.lines().map(line -> Html.of("p", line)));
    }

    private static Html table(Table table) {
        Vector<Table.Column> columns = table.columns(MOST_ROWS);
        Vector<Vector<Html>> rows = Vector.transpose(columns.map(HtmlRenderer::column));
        Html body = Html.of("tbody")
                .addAll(rows.tail()
                        .zipWithIndex((cells, row) -> Html.of(table.isHighlighted(row) ? "tr.chosen" : "tr")
                                .addAll(cells)));
        Html panel = Html.of("div.panel.scroll")
                .add(Html.of("table").add(Html.of("thead").add(Html.of("tr").addAll(rows.head())), body));
        table.rest(MOST_ROWS).ifPresent(rest -> panel.add(Html.of("p.quiet.rest", rest)));
        return panel;
    }

    private static Vector<Html> column(Table.Column column) {
        String alignment = column.holdsFigures()
                        && column.cells().forAll(cell -> cell.bar().isEmpty())
                ? ".number"
                : "";
        return column.cells().map(cell -> cell(cell, alignment)).prepend(Html.of("th" + alignment, column.title()));
    }

    private static Html cell(Table.Cell cell, String alignment) {
        if (cell.bar().isEmpty()) {
            // A browser would break a name at its hyphens.
            return Html.of(
                    "td" + (alignment.isEmpty() && !cell.text().contains(" ") ? ".word" : alignment), cell.text());
        }
        Html bar = Html.of("span.track")
                .add(Html.of("i")
                        .with("style", "width:" + Html.percent(cell.bar().getAsDouble())));
        return Html.of("td").add(Html.of("div.meter").add(Html.of("span.value", cell.text()), bar));
    }

    private static String styles() {
        try (InputStream in = requireNonNull(HtmlRenderer.class.getResourceAsStream("page.css"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
