package dev.stowage.cli.html;

import static java.util.Objects.requireNonNull;

import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A page: the answer first, then its main figures, then sections. It has no script, and its policy forbids loading anything. */
public final class Report {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en"><head><meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            """;

    private final String command;
    private final String headline;
    private final List<Html> notes = new ArrayList<>();
    private final List<Html> figures = new ArrayList<>();
    private final List<Html> sections = new ArrayList<>();

    /** The headline is the answer in one sentence. */
    public Report(String command, String headline) {
        this.command = command;
        this.headline = headline;
    }

    /** A sentence under the headline. */
    public Report note(String text) {
        notes.add(Html.of("p", text));
        return this;
    }

    public Report figure(Object value, String label) {
        return figure("div.figure", value, label);
    }

    /** A count that is bad news unless it is 0. */
    public Report trouble(int count, String label) {
        return figure(count == 0 ? "div.figure" : "div.figure.bad", count, label);
    }

    private Report figure(String element, Object value, String label) {
        figures.add(Html.of(element).add(Html.of("b", value.toString()), Html.of("span", label)));
        return this;
    }

    /** A section without content is left out. */
    public Report section(String title, Seq<Html> content) {
        if (!content.isEmpty()) {
            sections.add(Html.of("section").add(Html.of("h2", title)).addAll(content));
        }
        return this;
    }

    public Report section(String title, Html... content) {
        return section(title, Vector.of(content));
    }

    /** A section with a list of sentences, if there are any. */
    public Report list(String title, Seq<String> items) {
        return items.isEmpty()
                ? this
                : section(title, Html.of("ul.panel").addAll(items.map(item -> Html.of("li", item))));
    }

    public void writeTo(PrintWriter out) {
        out.print(HEAD);
        Html.of("title", "Stowage " + command + ": " + headline).writeTo(out);
        out.print("\n<style>\n" + styles() + "</style></head>\n");
        Html header = Html.of("header")
                .add(Html.of("div.brand", "stowage " + command), Html.of("h1", headline))
                .addAll(notes)
                .add(Html.of("div.figures").addAll(figures));
        Html.of("body").add(Html.of("main").add(header).addAll(sections)).writeTo(out);
        out.print("</html>\n");
    }

    private static String styles() {
        try (InputStream in = requireNonNull(Report.class.getResourceAsStream("report.css"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
