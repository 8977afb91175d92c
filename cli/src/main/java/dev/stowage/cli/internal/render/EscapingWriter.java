package dev.stowage.cli.internal.render;

import dev.stowage.cli.internal.document.Text;
import java.io.IOException;
import java.io.Writer;

/**
 * Spells out the characters that change the direction of text, which the YAML library writes as they are. Every string of
 * the YAML form is in double quotes, where an escape means the same character.
 */
final class EscapingWriter extends Writer {
    private final Writer out;

    EscapingWriter(Writer out) {
        this.out = out;
    }

    @Override
    public void write(char[] text, int offset, int length) throws IOException {
        int start = offset;
        for (int i = offset; i < offset + length; i++) {
            if (text[i] > '~' && Character.getType(text[i]) == Character.FORMAT) {
                out.write(text, start, i - start);
                out.write(Text.safe(String.valueOf(text[i])));
                start = i + 1;
            }
        }
        out.write(text, start, offset + length - start);
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
