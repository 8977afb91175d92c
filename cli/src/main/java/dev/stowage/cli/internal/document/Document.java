package dev.stowage.cli.internal.document;

import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * An answer for people, under construction: a headline, notes, figures and sections. Text, Markdown and HTML all draw it.
 *
 * <ul>
 *   <li>Every string in it is plain text. Each renderer escapes it, so an answer never has to.
 *   <li>An empty block is left out, and so is a section that is left with none. An answer need not check.
 *   <li>Figures and charts are drawn only on a page, so they must repeat what the other blocks say.
 * </ul>
 */
public final class Document {
    /** A large number at the top of a page. */
    public record Figure(String value, String label, boolean isBad) {}

    /** Blocks under a title, which may be empty. */
    public record Section(String title, Style style, Vector<Block> blocks) {
        /** The blocks that a form without pictures shows. */
        public Vector<Block> words() {
            return style == Style.PAGE_ONLY ? Vector.empty() : blocks.filter(block -> !block.isPicture());
        }
    }

    /** How a section is shown. */
    public enum Style {
        OPEN,
        FOLDED,
        PAGE_ONLY
    }

    private final String headline;
    private final List<String> caveats = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<Figure> figures = new ArrayList<>();
    private final List<Section> sections = new ArrayList<>();
    private final List<String> footnotes = new ArrayList<>();

    /** The headline is the answer in one sentence. */
    public Document(String headline) {
        this.headline = headline;
    }

    /** A sentence without which the headline would mislead. It shares the first line. */
    public Document caveat(String sentence) {
        caveats.add(sentence);
        return this;
    }

    /** A sentence under the headline. */
    public Document note(String sentence) {
        notes.add(sentence);
        return this;
    }

    public Document figure(Object value, String label) {
        figures.add(new Figure(value.toString(), label, false));
        return this;
    }

    /** A figure that is bad news unless it is 0. */
    public Document trouble(int count, String label) {
        figures.add(new Figure(Integer.toString(count), label, count > 0));
        return this;
    }

    /** Blocks that need no title, such as the main table. */
    public Document add(Block... blocks) {
        return section("", blocks);
    }

    public Document section(String title, Block... blocks) {
        return section(title, Style.OPEN, blocks);
    }

    /** A section that Markdown and HTML show only when it is clicked. */
    public Document folded(String title, Block... blocks) {
        return section(title, Style.FOLDED, blocks);
    }

    /** A section that only a page has room for. */
    public Document onPage(String title, Block... blocks) {
        return section(title, Style.PAGE_ONLY, blocks);
    }

    private Document section(String title, Style style, Block... blocks) {
        Vector<Block> content = Vector.of(blocks).filter(block -> !block.isEmpty());
        if (!content.isEmpty()) {
            sections.add(new Section(title, style, content));
        }
        return this;
    }

    /** A sentence of small print at the end. */
    public Document footnote(String sentence) {
        footnotes.add(sentence);
        return this;
    }

    public String headline() {
        return headline;
    }

    public Vector<String> caveats() {
        return Vector.ofAll(caveats);
    }

    public Vector<String> notes() {
        return Vector.ofAll(notes);
    }

    public Vector<Figure> figures() {
        return Vector.ofAll(figures);
    }

    public Vector<Section> sections() {
        return Vector.ofAll(sections);
    }

    public Vector<String> footnotes() {
        return Vector.ofAll(footnotes);
    }
}
