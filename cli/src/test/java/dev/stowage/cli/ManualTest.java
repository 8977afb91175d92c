package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.testdata.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs every {@code console} example of the README and the docs. A line of {@code ...} stands for any lines, and {@code echo $?} shows a status other than 0. */
class ManualTest {
    private static final Pattern EXAMPLE = Pattern.compile(
            "```console\n\\$ \\./stowage (.*?)\n(.*?)(?:\\$ echo \\$\\?\n(\\d+)\n)?```", Pattern.DOTALL);

    @TestFactory
    List<DynamicTest> theCommandsPrintWhatTheManualShows() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : pages()) {
            EXAMPLE.matcher(Files.readString(page))
                    .results()
                    .forEach(example -> tests.add(DynamicTest.dynamicTest(
                            example.group(1), () -> check(example.group(1), example.group(2), example.group(3)))));
        }
        assertThat(tests).hasSizeGreaterThanOrEqualTo(9);
        return tests;
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        for (Path page : pages()) {
            Pattern.compile("]\\(([^)#:]+)[)#]")
                    .matcher(Files.readString(page))
                    .results()
                    .forEach(link -> assertThat(page.resolveSibling(link.group(1)))
                            .as(page.toString())
                            .exists());
        }
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(TestFiles.root().resolve("docs"))) {
            return Stream.concat(
                            Stream.of(TestFiles.root().resolve("README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    private static void check(String command, String shown, String status) {
        Run run = Run.of(Stream.of(command.split(" ", -1))
                .map(word -> word.startsWith("testdata/") ? TestFiles.root().resolve(word) : word)
                .toArray());

        assertThat(run.status()).as(run.err()).isEqualTo(status == null ? 0 : Integer.parseInt(status));
        assertThat(run.out())
                .containsSubsequence(Stream.of(shown.split("\\.\\.\\.\n", -1))
                        .filter(part -> !part.isEmpty())
                        .toList());
    }
}
