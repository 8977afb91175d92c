package dev.stowage.cli;

import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.stowage.testdata.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the library to {@code docs/api.txt}: the types that the docs show, and those that their signatures need. */
class ApiTest {
    private static final Path DOCS = TestFiles.root().resolve("docs");
    private static final Pattern CODE = Pattern.compile("(?s)```java.*?```|`[^`\n]+`");
    private static final Pattern TYPE_NAME = Pattern.compile("\\b[A-Z]\\w+");

    /** Nested types among them. */
    private static final List<JavaClass> API = new ClassFileImporter()
                    .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                    .importPackages(Stream.of("snapshot", "dra", "simulator", "estimator", "controller")
                            .map(module -> "dev.stowage." + module)
                            .toList())
                    .stream()
                    .filter(ApiTest::isApi)
                    .toList();

    @Test
    void thePublicTypesAreTheListedOnes() throws IOException {
        List<String> listed = Files.readAllLines(DOCS.resolve("api.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();

        assertThat(API.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getName))
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    @Test
    void noSignatureHasATypeThatIsHidden() {
        Stream<String> leaks = API.stream()
                .flatMap(type -> neededBy(type)
                        .filter(needed -> !isApi(needed))
                        .map(needed -> type.getSimpleName() + " shows " + needed.getName()));

        assertThat(leaks.distinct().sorted()).isEmpty();
    }

    @Test
    void everyTypeIsShownInTheDocsOrNeededByOneThatIs() throws IOException {
        Set<String> shown = typeNamesInTheDocs();
        Set<JavaClass> reached = new HashSet<>();
        Deque<JavaClass> next = new ArrayDeque<>(API.stream()
                .filter(type -> type.isTopLevelClass() && shown.contains(type.getSimpleName()))
                .toList());
        while (!next.isEmpty()) {
            JavaClass type = next.pop();
            if (isApi(type) && reached.add(type)) {
                neededBy(type).forEach(next::push);
                type.getEnclosingClass().ifPresent(next::push);
                API.stream()
                        .filter(nested -> nested.getName().startsWith(type.getName() + "$"))
                        .forEach(next::push);
            }
        }

        assertThat(API.stream()
                        .filter(type -> type.isTopLevelClass() && !reached.contains(type))
                        .map(JavaClass::getName)
                        .sorted())
                .isEmpty();
    }

    private static boolean isApi(JavaClass type) {
        return type.getModifiers().contains(PUBLIC)
                && !type.getName().contains(".internal.")
                && type.getEnclosingClass().map(ApiTest::isApi).orElse(true);
    }

    /** Stowage's types among its supertypes and in the signatures of its visible members. */
    private static Stream<JavaClass> neededBy(JavaClass type) {
        Stream<Set<JavaClass>> supertypes = Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
                .map(JavaType::getAllInvolvedRawTypes);
        Stream<Set<JavaClass>> members =
                type.getMembers().stream().filter(ApiTest::isVisible).map(JavaMember::getAllInvolvedRawTypes);
        return Stream.concat(supertypes, members)
                .flatMap(Set::stream)
                .filter(needed -> needed.getName().startsWith("dev.stowage."));
    }

    private static boolean isVisible(JavaMember member) {
        return !member.getModifiers().contains(SYNTHETIC)
                && (member.getModifiers().contains(PUBLIC)
                        || member.getModifiers().contains(PROTECTED));
    }

    /** The page on the architecture is for those who change Stowage, so it promises nothing. */
    private static Set<String> typeNamesInTheDocs() throws IOException {
        StringBuilder text = new StringBuilder();
        try (Stream<Path> files = Files.list(DOCS)) {
            for (Path page : files.toList()) {
                if (page.toString().endsWith(".md") && !page.endsWith("architecture.md")) {
                    text.append(Files.readString(page));
                }
            }
        }
        return CODE.matcher(text)
                .results()
                .flatMap(code -> TYPE_NAME.matcher(code.group()).results())
                .map(MatchResult::group)
                .collect(toSet());
    }
}
