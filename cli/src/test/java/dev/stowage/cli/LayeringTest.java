package dev.stowage.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.stowage.snapshot.ClusterSnapshot;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayeringTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.stowage");
    private static final List<String> LAYERS = Stream.of(
                    "snapshot", "dra", "simulator", "estimator", "controller", "cli")
            .map(name -> "dev.stowage." + name + "..")
            .toList();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void aLayerKnowsNoneAboveIt(int layer) {
        noClasses()
                .that()
                .resideInAPackage(LAYERS.get(layer))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(LAYERS.subList(layer + 1, LAYERS.size()).toArray(String[]::new))
                .check(CLASSES);
    }

    @Test
    void theLibraryNeitherPrintsNorParsesFlagsNorTalksToACluster() {
        String[] library = LAYERS.subList(0, 4).toArray(String[]::new);

        noClasses()
                .that()
                .resideInAnyPackage(library)
                .should(ACCESS_STANDARD_STREAMS)
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAnyPackage(library)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("picocli..", "io.fabric8.kubernetes.client..", "java.net.http..", "org.slf4j..")
                .check(CLASSES);
    }

    @Test
    void pluginsSeeOnlyCompactValuesAndCannotChangeTheSnapshot() {
        noClasses()
                .that()
                .resideInAPackage("dev.stowage.simulator.internal.plugins..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.fabric8..")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAPackage("dev.stowage.simulator.internal.plugins..")
                .and()
                .resideOutsideOfPackage("..defaultpreemption..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ClusterSnapshot.class)
                .check(CLASSES);
    }
}
