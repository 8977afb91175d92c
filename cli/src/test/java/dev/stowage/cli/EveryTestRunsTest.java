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
import org.junit.jupiter.api.Test;

/**
 * Maven passes over a class with the wrong name without a word, so this fails the build instead. A test method that JUnit
 * cannot run, such as a private one, fails its own module: the root pom makes discovery's warnings critical.
 */
class EveryTestRunsTest {
    private static final Pattern HAS_TESTS =
            Pattern.compile("(?m)^\\s*@([\\w.]*Test|TestFactory|TestTemplate|Property|Example)\\b");
    private static final Pattern SWITCHED_OFF = Pattern.compile("(?m)^\\s*@[\\w.]*Disabled\\b");
    private static final Pattern INHERITED = Pattern.compile("(?m)^(public )?(abstract class|interface) ");

    @Test
    void everyClassWithTestsIsRunByTheBuild() throws IOException {
        List<Path> sources = testSources();
        List<Path> idle = new ArrayList<>();
        for (Path source : sources) {
            if (hasIdleTests(source, Files.readString(TestFiles.root().resolve(source)))) {
                idle.add(source);
            }
        }

        assertThat(sources).contains(Path.of("cli/src/test/java/dev/stowage/cli/EveryTestRunsTest.java"));
        assertThat(idle)
                .as("tests that never run: name the class *Test, or *IT in controller, and disable nothing")
                .isEmpty();
    }

    @Test
    void aWrongNameAnIntegrationTestElsewhereAndADisabledTestAreFound() {
        String tests = "class A {\n    @Property\n    void holds() {}\n}";

        assertThat(hasIdleTests(Path.of("dra/AProperties.java"), tests)).isTrue();
        assertThat(hasIdleTests(Path.of("dra/AnIT.java"), tests)).isTrue();
        assertThat(hasIdleTests(Path.of("dra/ATest.java"), "@Disabled\n" + tests))
                .isTrue();
        assertThat(hasIdleTests(Path.of("dra/ATest.java"), tests)).isFalse();
        assertThat(hasIdleTests(Path.of("controller/AnIT.java"), tests)).isFalse();
    }

    private static boolean hasIdleTests(Path source, String text) {
        String name = source.getFileName().toString();
        boolean isRun = name.endsWith("Test.java")
                || (name.endsWith("IT.java") && source.startsWith("controller"))
                || INHERITED.matcher(text).find();
        return HAS_TESTS.matcher(text).find()
                && (!isRun || SWITCHED_OFF.matcher(text).find());
    }

    private static List<Path> testSources() throws IOException {
        try (Stream<Path> files = Files.walk(TestFiles.root())) {
            return files.map(TestFiles.root()::relativize)
                    .filter(file -> file.toString().endsWith(".java"))
                    .filter(file -> file.subpath(1, file.getNameCount()).startsWith("src/test"))
                    .toList();
        }
    }
}
