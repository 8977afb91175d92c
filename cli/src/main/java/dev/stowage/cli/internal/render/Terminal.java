package dev.stowage.cli.internal.render;

import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What standard output is connected to. The launcher says so, since Java cannot tell.
 *
 * @param columns empty for a file or a pipe, whose lines may be of any length
 */
record Terminal(OptionalInt columns, boolean colours) {
    static final Terminal NONE = new Terminal(OptionalInt.empty(), false);

    private static final int USUAL_WIDTH = 80;
    private static final int NARROWEST = 20;

    static Terminal current() {
        return of(System.getProperty("stowage.columns"), System.getenv());
    }

    static Terminal of(@Nullable String columns, Map<String, String> environment) {
        if (columns == null) {
            return NONE;
        }
        int width = columns.matches("[1-9]\\d{0,4}") ? Math.max(NARROWEST, Integer.parseInt(columns)) : USUAL_WIDTH;
        return new Terminal(
                OptionalInt.of(width),
                environment.getOrDefault("NO_COLOR", "").isEmpty() && !"dumb".equals(environment.get("TERM")));
    }

    int width() {
        return columns.orElse(Integer.MAX_VALUE);
    }

    String heading(String text) {
        return colours ? "\u001b[1;36m" + text + "\u001b[0m" : text;
    }

    String bold(String text) {
        return colours ? "\u001b[1m" + text + "\u001b[0m" : text;
    }
}
