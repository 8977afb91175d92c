package dev.stowage.cli.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Table;
import io.vavr.collection.Vector;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MarkdownRendererTest {
    private static String print(Document document) {
        StringWriter out = new StringWriter();
        new MarkdownRenderer(new PrintWriter(out)).write(document);
        return out.toString();
    }

    @Test
    void aDocumentHasHeadingsTablesAndLists() {
        Document document = new Document("Add 2 nodes.")
                .caveat("This is incomplete.")
                .add(new Table("Group", "CPU").row("a|b", "69%"))
                .section(
                        "Unplaced",
                        Block.items(Vector.of(Block.Item.of("shop/web (3 pods)", Vector.of("needs 6 cpu")))));

        assertThat(print(document)).isEqualTo("""
                ### Add 2 nodes. This is incomplete.

                | Group | CPU |
                | --- | --: |
                | `a\\|b` | 69% |

                #### Unplaced

                - shop/web (3 pods)
                  - needs 6 cpu
                """);
    }

    @ParameterizedTest
    @CsvSource(
            delimiterString = " => ",
            value = {
                "ask @admins about #12 => ask `@admins` about `#12`",
                "a <img src=x> => a `<img` `src=x>`",
                "see https://example.com or WWW.example.com => see `https://example.com` or `WWW.example.com`",
                "[a](b) *c* :tada: => `[a](b)` `*c*` `:tada:`",
                "`a` b => `` `a` `` b",
                "/close it => `/close` it",
                "1. first => `1.` first"
            })
    void aWordThatCouldBeMarkupIsSetAsCode(String text, String markdown) {
        assertThat(print(new Document("A").note(text))).endsWith("\n\n" + markdown + "\n");
    }

    @Test
    void codeCannotCloseItsFence() {
        assertThat(print(new Document("A").add(Block.code(Vector.of("```", "a\nb")))))
                .endsWith("``````\n```\na\\nb\n``````\n");
    }

    @Test
    void aLongTableIsCutShortAndSaysSo() {
        Table table = new Table("Node");
        Vector.range(0, 100).forEach(node -> table.row("n" + node));

        assertThat(print(new Document("A").add(table)))
                .contains("n39", "and 60 more rows")
                .doesNotContain("n40");
    }
}
