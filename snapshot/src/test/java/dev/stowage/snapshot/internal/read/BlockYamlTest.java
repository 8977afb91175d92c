package dev.stowage.snapshot.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.snapshot.model.InputException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** The fast path either gives up or builds the library's tree. */
class BlockYamlTest {
    private static final Origin ORIGIN = new Origin("in", 10);

    private static final List<String> KEYS =
            List.of("name", "a.b/c-d", "on", "010", "_x", "'quoted key'", "\"k\"", "two words", "f:spec", "env");

    /** A line feed is followed by the indentation of a continuation line. */
    private static final List<String> SCALARS = List.of(
            "web",
            "two words",
            "a:b",
            "a#b",
            "a # comment",
            "-1",
            "--flag=[x]",
            "http://x/y",
            "null",
            "~",
            "",
            "{}",
            "[]",
            "\"\"",
            "\"1\"",
            "'it''s'",
            "'a: b'",
            "\"a\\nb\"",
            "\"a\" # c",
            "caf\u00e9",
            "trailing ",
            " leading",
            "a\tb",
            "folded\nplain",
            "folded\n\n- plain",
            "\"folded\n# quoted\"",
            "'folded\nk: v'",
            "|\nk: v\n# text",
            "|-\n- a\n\n b",
            "|+\nkeep\n",
            "|2\n a",
            ">\na\nb",
            "{a: [1, 2]}",
            "[a,\nb]",
            "!!str 1",
            "a\n# comment");

    private static final String NOISE = " \n\n\t\r-:#'\"|[]{}?,a\\";

    @Property(seed = "1", tries = 1000)
    void itTakesBlockStyleAndAgreesWithTheLibrary(@ForAll long seed) {
        byte[] text = document(new Random(seed)).getBytes(UTF_8);

        assertThat(agrees(text)).as("takes%n%s", new String(text, UTF_8)).isTrue();
    }

    @Property(seed = "2", tries = 5000)
    @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
    void itAgreesWithTheLibraryOnDamagedText(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder(document(random));
        for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
            int at = random.nextInt(text.length());
            text.replace(
                    at,
                    at + random.nextInt(2),
                    random.nextInt(3) == 0 ? "" : "" + NOISE.charAt(random.nextInt(NOISE.length())));
        }

        Statistics.label("taken").collect(agrees(text.toString().getBytes(UTF_8)));
        Statistics.label("taken").coverage(taken -> taken.check(true).percentage(share -> share > 20));
    }

    @Property(seed = "3", tries = 500)
    void leavingOutAFieldLeavesTheOthersAsTheyWere(@ForAll long seed) {
        byte[] text = document(new Random(seed)).getBytes(UTF_8);
        Selection withoutEnv = new Selection() {
            @Override
            public Selection field(String key, Mapping siblings) {
                return key.equals("env") ? null : this;
            }
        };

        assertThat(show(BlockYaml.parse(text, ORIGIN, withoutEnv).orElseThrow(), withoutEnv))
                .isEqualTo(show(YamlTrees.parse(text, ORIGIN, new Anchors()), withoutEnv));
    }

    /** Checks the agreement, lines included, and tells whether the fast path took the text. */
    static boolean agrees(byte[] text) {
        Optional<Object> fast = BlockYaml.parse(text, ORIGIN, Selection.ALL);
        if (fast.isPresent()) {
            String library;
            try {
                library = show(YamlTrees.parse(text, ORIGIN, new Anchors()), Selection.ALL);
            } catch (InputException e) {
                if (e.getMessage().contains("the leading empty lines contain more spaces")) {
                    // The library takes the key after an empty block scalar for its first line. kubectl and the fast
                    // path do not.
                    return true;
                }
                library = e.getMessage();
            }
            assertThat(show(fast.get(), Selection.ALL))
                    .as("%s", new String(text, UTF_8))
                    .isEqualTo(library);
        }
        return fast.isPresent();
    }

    private static String show(Object tree, Selection selection) {
        if (tree instanceof Mapping mapping) {
            return IntStream.range(0, mapping.size())
                    .filter(i -> selection.field(mapping.key(i), mapping) != null)
                    .mapToObj(i -> mapping.key(i) + "@" + mapping.lineAt(i) + "=" + show(mapping.value(i), selection))
                    .collect(Collectors.joining(", ", "@" + mapping.line() + "{", "}"));
        }
        return tree instanceof List<?> list
                ? list.stream()
                        .map(element -> show(element, selection))
                        .toList()
                        .toString()
                : tree.toString();
    }

    private static String document(Random random) {
        String text = random.nextBoolean() ? mapping(random, 3) : list(random, 3);
        return random.nextInt(5) == 0 ? text.replace("\n", "\r\n") : text;
    }

    private static String mapping(Random random, int depth) {
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(3); i >= 0; i--) {
            text.append(KEYS.get(random.nextInt(KEYS.size()))).append(':');
            text.append(
                    switch (depth == 0 ? 0 : random.nextInt(4)) {
                        case 1 -> "\n" + mapping(random, depth - 1).indent(1 + random.nextInt(3));
                        case 2 -> "\n" + list(random, depth - 1).indent(random.nextInt(3));
                        default -> scalar(random);
                    });
            text.append(random.nextInt(10) == 0 ? "\n# comment\n" : "");
        }
        return text.toString();
    }

    private static String list(Random random, int depth) {
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(3); i >= 0; i--) {
            text.append('-');
            text.append(
                    switch (depth == 0 ? 0 : random.nextInt(5)) {
                        case 1, 2 -> mapping(random, depth - 1).indent(2).substring(1);
                        case 3 -> list(random, depth - 1).indent(2).substring(1);
                        default -> scalar(random);
                    });
        }
        return text.toString();
    }

    private static String scalar(Random random) {
        String scalar = SCALARS.get(random.nextInt(SCALARS.size()));
        return (scalar.isEmpty() ? "" : " " + scalar.replace("\n", "\n  ")) + "\n";
    }
}
