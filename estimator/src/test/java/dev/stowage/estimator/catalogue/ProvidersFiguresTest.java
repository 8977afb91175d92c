package dev.stowage.estimator.catalogue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.testdata.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the built-in table and the reservations to the providers' own figures, where a copy of those lies beside the project. */
class ProvidersFiguresTest {
    private static final Path FIGURES = TestFiles.root().resolve("../shared/catalogues");
    private static final List<String> FACTS = List.of(
            "cpu_manufacturer",
            "hypervisor",
            "encryption_in_transit",
            "local_nvme_gb",
            "enis",
            "ipv4_per_eni",
            "ebs_attachments",
            "ebs_attachment_type",
            "gpu_manufacturer",
            "gpu_name",
            "gpu_memory_mib",
            "accelerator_count");

    @BeforeEach
    void needsTheFigures() {
        assumeTrue(Files.isDirectory(FIGURES));
    }

    @ParameterizedTest
    @EnumSource
    void everyBuiltInTypeIsAsItsProviderListsIt(Cloud cloud) throws IOException {
        Map<String, InstanceType> listed =
                CatalogueCsv.read("", Files.readString(FIGURES.resolve(cloud + ".csv"))).stream()
                        .map(row -> new InstanceType(row, Map.of(), false))
                        .collect(Collectors.toMap(InstanceType::name, type -> type));

        assertThat(InstanceCatalogue.builtIn().typesOf(cloud))
                .hasSizeGreaterThan(300)
                .allSatisfy(ours -> {
                    InstanceType theirs = listed.get(ours.name());
                    assertThat(List.of(ours.vcpus(), ours.memoryMib(), ours.architecture(), ours.gpus()))
                            .isEqualTo(
                                    List.of(theirs.vcpus(), theirs.memoryMib(), theirs.architecture(), theirs.gpus()));
                    assertThat(theirs.fact("region")).contains(cloud.region());
                    assertThat(ours.onDemandPrice().orElseThrow())
                            .isCloseTo(theirs.onDemandPrice().orElseThrow(), withinPercentage(0.6));
                    if (cloud == Cloud.AWS) {
                        FACTS.forEach(column ->
                                assertThat(ours.fact(column)).as(column).isEqualTo(theirs.fact(column)));
                    }
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"aws.csv", "provider-output/aws-describe-instance-types.json.gz"})
    void everyAwsTypeAllocatesWhatKarpenterDocuments(String source) throws IOException {
        InstanceCatalogue catalogue = InstanceCatalogue.builtIn().with(FIGURES.resolve(source));
        List<String[]> documented = Files.readAllLines(FIGURES.resolve("aws-allocatable.csv")).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .filter(row -> catalogue.type(row[0]).isPresent())
                .toList();
        Cluster cluster = Cluster.read(List.of(TestFiles.containing(
                """
                {apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: all}, spec: {instanceTypes: %s}}""".formatted(documented.stream().map(row -> row[0]).toList()))));
        Map<String, Resources> ours = new HashMap<>();
        NodeGroups.finder()
                .withCatalogue(catalogue)
                .find(cluster)
                .all()
                .single()
                .offerings()
                .forEach(offering -> ours.put(offering.instanceType().orElseThrow(), offering.allocatable()));

        assertThat(documented)
                .hasSizeGreaterThanOrEqualTo(source.equals("aws.csv") ? 1363 : 1300)
                .allSatisfy(row -> {
                    Resources size = ours.get(row[0]);
                    assertThat(List.of(
                                    size.milliCpu(),
                                    size.memory() >> 20,
                                    size.get("pods"),
                                    size.get("ephemeral-storage") >> 30,
                                    size.get("nvidia.com/gpu")))
                            .as(row[0])
                            .containsExactly(
                                    number(row[1]), number(row[2]), number(row[3]), number(row[4]), number(row[5]));
                    assertThat(size.get("vpc.amazonaws.com/pod-eni")).as(row[0]).isIn(0L, number(row[6]));
                });
    }

    private static long number(String cell) {
        return cell.isEmpty() ? 0 : Long.parseLong(cell);
    }
}
