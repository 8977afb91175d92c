package dev.stowage.cli.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Table;
import io.vavr.collection.Vector;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TextRendererTest {
    private static String print(Terminal terminal) {
        StringWriter out = new StringWriter();
        new TextRenderer(new PrintWriter(out), terminal)
                .write(new Document("Add 12 nodes.")
                        .add(new Table("Group", "Nodes", "Cost", "Zones").row("apps", 12, "", "6 in east, 6 in west"))
                        .section("Nothing", Block.list(Vector.empty()))
                        .onPage("Only on a page", Block.paragraph("text"))
                        .section("Unplaced", Block.paragraph("needs 6 cpu; a new node has 3700m left")));
        return out.toString();
    }

    @Test
    void aPipeGetsPlainLinesOfAnyLength() {
        assertThat(print(Terminal.of(null, Map.of()))).isEqualTo("""
                Add 12 nodes.

                GROUP  NODES  ZONES
                apps      12  6 in east, 6 in west

                Unplaced
                  needs 6 cpu; a new node has 3700m left
                """);
    }

    @Test
    void aNarrowTerminalGetsAllTheTextWithinItsWidth() {
        assertThat(print(Terminal.of("30", Map.of("NO_COLOR", "1")))).isEqualTo("""
                Add 12 nodes.

                GROUP  NODES
                apps      12

                GROUP  ZONES
                apps   6 in east, 6 in west

                Unplaced
                  needs 6 cpu; a new node has
                      3700m left
                """);
    }

    @Test
    void onlyATerminalThatWantsColourGetsIt() {
        assertThat(print(Terminal.of("80", Map.of()))).contains("\u001b[1;36mUnplaced");
        assertThat(print(Terminal.of("80", Map.of("TERM", "dumb")))).doesNotContain("\u001b");
    }
}
