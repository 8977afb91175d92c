package dev.stowage.cli.internal.render.html;

import dev.stowage.cli.internal.document.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** An element under construction. Text and attribute values are always escaped, so nothing from the input becomes markup. */
final class Html {
    private final String tag;
    private final StringBuilder attributes = new StringBuilder();
    private final List<Consumer<PrintWriter>> children = new ArrayList<>();

    private Html(String tag) {
        this.tag = tag;
    }

    /** From a constant such as {@code div} or {@code div.card.blocked}, which gives the tag and its classes. */
    static Html of(String tagAndClasses) {
        String[] parts = tagAndClasses.split("\\.", 2);
        return parts.length == 1 ? new Html(parts[0]) : new Html(parts[0]).with("class", parts[1].replace('.', ' '));
    }

    static Html of(String tagAndClasses, String text) {
        return of(tagAndClasses).text(text);
    }

    /** The name must be a constant. */
    Html with(String attribute, String value) {
        attributes
                .append(' ')
                .append(attribute)
                .append("=\"")
                .append(escaped(value))
                .append('"');
        return this;
    }

    Html text(String text) {
        children.add(out -> out.print(escaped(text)));
        return this;
    }

    Html add(Html... elements) {
        return addAll(List.of(elements));
    }

    Html addAll(Iterable<Html> elements) {
        elements.forEach(element -> children.add(element::writeTo));
        return this;
    }

    /** A share from 0 to 1 as a CSS length. */
    static String percent(double share) {
        return Math.round(10_000 * Math.max(0, Math.min(1, share))) / 100.0 + "%";
    }

    void writeTo(PrintWriter out) {
        out.print("<" + tag + attributes + ">");
        children.forEach(child -> child.accept(out));
        out.print("</" + tag + ">");
    }

    private static String escaped(String text) {
        return Text.safe(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
