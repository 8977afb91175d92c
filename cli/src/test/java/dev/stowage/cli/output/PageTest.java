package dev.stowage.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.vavr.collection.Vector;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PageTest {
    private static String print(Terminal terminal) {
        StringWriter out = new StringWriter();
        Page page = new Page(new PrintWriter(out), terminal);
        page.heading("Groups");
        page.table(
                List.of("GROUP", "NODES", "COST", "ZONES"),
                Vector.of(List.of("apps", "12", "-", "6 in east, 6 in west")));
        page.line(1, "needs 6 cpu; a new node has 3700m left");
        return out.toString();
    }

    @Test
    void aPipeGetsPlainLinesOfAnyLength() {
        assertThat(print(Terminal.of(null, Map.of()))).isEqualTo("""
                Groups

                GROUP  NODES  ZONES
                apps      12  6 in east, 6 in west
                  needs 6 cpu; a new node has 3700m left
                """);
    }

    @Test
    void aNarrowTerminalGetsAllTheTextWithinItsWidth() {
        assertThat(print(Terminal.of("30", Map.of("NO_COLOR", "1")))).isEqualTo("""
                Groups

                GROUP  NODES
                apps      12

                GROUP  ZONES
                apps   6 in east, 6 in west
                  needs 6 cpu; a new node has
                      3700m left
                """);
    }

    @Test
    void onlyATerminalThatWantsColourGetsIt() {
        assertThat(print(Terminal.of("80", Map.of()))).startsWith("\u001b[1;36mGroups");
        assertThat(print(Terminal.of("80", Map.of("TERM", "dumb")))).doesNotContain("\u001b");
    }
}
