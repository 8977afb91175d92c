package dev.stowage.cli.internal.document;

import io.vavr.collection.Seq;
import io.vavr.collection.Vector;

/** A part of a section. */
public sealed interface Block permits Block.Paragraph, Block.Items, Block.Code, Table, Chart, NodeChart {
    boolean isEmpty();

    /** Whether only a page can draw it. */
    default boolean isPicture() {
        return false;
    }

    static Block paragraph(String text) {
        return new Paragraph(text);
    }

    /** A list with one line for each element. */
    static Block list(Seq<?> lines) {
        return items(lines.map(line -> new Item("", line.toString(), Vector.empty())));
    }

    /** A list whose entries have lines of their own. */
    static Block items(Iterable<Item> items) {
        return new Items(Vector.ofAll(items));
    }

    /** Lines to copy, such as commands. They are never wrapped or cut short. */
    static Block code(Seq<String> lines) {
        return new Code(lines.toVector());
    }

    /**
     * An entry of a list.
     *
     * @param badge one word for what is wrong, such as {@code NeverFits}, which a page shows beside the subject; or empty
     * @param lines what there is to say about the subject
     */
    record Item(String badge, String subject, Seq<String> lines) {
        public static Item of(String subject, Seq<String> lines) {
            return new Item("", subject, lines);
        }
    }

    /** See {@link #paragraph}. */
    record Paragraph(String text) implements Block {
        @Override
        public boolean isEmpty() {
            return text.isEmpty();
        }
    }

    /** See {@link #items}. */
    record Items(Vector<Item> items) implements Block {
        @Override
        public boolean isEmpty() {
            return items.isEmpty();
        }
    }

    /** See {@link #code}. */
    record Code(Vector<String> lines) implements Block {
        @Override
        public boolean isEmpty() {
            return lines.isEmpty();
        }
    }
}
