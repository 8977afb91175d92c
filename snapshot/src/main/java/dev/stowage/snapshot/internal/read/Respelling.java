package dev.stowage.snapshot.internal.read;

import org.snakeyaml.engine.v2.events.ScalarEvent;

/**
 * Gets past SnakeYAML what kubectl reads and it does not: the escapes {@code \L}, {@code \P} and {@code \'}, of which
 * kubectl itself prints the first two, and a lone dash in a flow list.
 *
 * <p>Only the parser knows what style of scalar such text is in. So the offending character is swapped for a Unicode
 * noncharacter, which means nothing in any style, and each scalar is put right afterwards.
 */
final class Respelling {
    private static final char BACKSLASH = '\ufdd0';
    private static final char DASH = '\ufdd1';

    private final String text;
    private final boolean changed;

    Respelling(String original) {
        boolean free = original.indexOf(BACKSLASH) < 0 && original.indexOf(DASH) < 0;
        text = free ? swapped(original) : original;
        changed = !text.equals(original);
    }

    /** The text for the parser. It has the original's length and lines. */
    String text() {
        return text;
    }

    String valueOf(ScalarEvent scalar) {
        String value = scalar.getValue();
        if (!changed) {
            return value;
        }
        if (scalar.isDQuoted()) {
            value = value.replace(BACKSLASH + "L", "\u2028")
                    .replace(BACKSLASH + "P", "\u2029")
                    .replace(BACKSLASH + "'", "'");
        }
        return value.replace(BACKSLASH, '\\').replace(DASH, '-');
    }

    private static String swapped(String original) {
        char[] text = original.toCharArray();
        boolean escaped = false;
        for (int i = 1; i < text.length; i++) {
            if (escaped && "LP'".indexOf(text[i]) >= 0) {
                text[i - 1] = BACKSLASH;
            } else if (i > 1 && text[i - 1] == '-' && ",]}".indexOf(text[i]) >= 0 && " [,".indexOf(text[i - 2]) >= 0) {
                text[i - 1] = DASH;
            }
            escaped = !escaped && text[i] == '\\';
        }
        return new String(text);
    }
}
