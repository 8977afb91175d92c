package dev.stowage.estimator.catalogue;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.snapshot.model.InputException;
import dev.stowage.testdata.TestFiles;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class InstanceCatalogueTest {
    private static final String HEADER = "name,vcpu,memory_mib,on_demand_usd\n";

    private static InstanceCatalogue with(String... texts) {
        InstanceCatalogue catalogue = InstanceCatalogue.builtIn();
        for (String text : texts) {
            catalogue = catalogue.with(TestFiles.containing(text));
        }
        return catalogue;
    }

    private static String product(String type, String system, String region, String price) {
        return JsonMapper.shared().writeValueAsString("""
                {"product": {"attributes": {"instanceType": "%s", "vcpu": "2", "memory": "8 GiB", "tenancy": "Shared",
                  "operatingSystem": "%s", "regionCode": "%s", "location": "%s"}},
                 "terms": {"OnDemand": {"a": {"priceDimensions": {"b": {"pricePerUnit": {"USD": "%s"}}}}},
                           "Reserved": {"c": {"priceDimensions": {"d": {"pricePerUnit": {"USD": "0.01"}}}}}}}""".formatted(type, system, region, region, price));
    }

    @ParameterizedTest
    @CsvSource({
        "m5.large, 2, 8192, 0.096, amd64, 0",
        "c7g.16xlarge, 64, 131072, 2.32, arm64, 0",
        "t3.micro, 2, 1024, 0.0104, amd64, 0",
        "g5.12xlarge, 48, 196608, 5.672, amd64, 4",
        "a2-highgpu-2g, 24, 174080, 7.35, amd64, 2",
        "standard_d4s_v5, 4, 16384, 0.192, amd64, 0"
    })
    void sizesAndPricesFollowFromTheFamily(String name, int vcpus, int memory, double price, String arch, int gpus) {
        InstanceType type = with().type(name).orElseThrow();

        assertThat(type.vcpus()).isEqualTo(vcpus);
        assertThat(type.memoryMib()).isEqualTo(memory);
        assertThat(type.onDemandPrice().orElseThrow().doubleValue()).isBetween(price * 0.995, price * 1.005);
        assertThat(type.architecture()).isEqualTo(arch);
        assertThat(type.gpus()).isEqualTo(gpus);
        assertThat(type.hasListPrice()).isTrue();
    }

    @Test
    void aFileReplacesThePricesThatItHasAndKeepsTheOtherFacts() {
        InstanceCatalogue catalogue = with(HEADER + "m6g.large,2,8192,0.05\nm5.xlarge,4,16384,\n");

        InstanceType discounted = catalogue.type("m6g.large").orElseThrow();
        assertThat(discounted.onDemandPrice()).contains(new BigDecimal("0.05"));
        assertThat(discounted.hasListPrice()).isFalse();
        assertThat(discounted.architecture()).isEqualTo("arm64");
        assertThat(catalogue.type("m5.xlarge").orElseThrow().onDemandPrice()).isEmpty();
        assertThat(catalogue.type("m5.large").orElseThrow().hasListPrice()).isTrue();
    }

    @Test
    void pricesOfAnotherRegionAreNotMixedWithTheBuiltInOnes() {
        InstanceCatalogue catalogue =
                with("name,region,vcpu,memory_mib,on_demand_usd\nm5.large,eu-west-1,2,8192,0.107");

        assertThat(catalogue
                        .typesOf(Cloud.AWS)
                        .filter(type -> type.onDemandPrice().isPresent()))
                .extracting(InstanceType::name)
                .containsExactly("m5.large");
        assertThat(catalogue.type("e2-standard-4").orElseThrow().onDemandPrice())
                .isPresent();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFname,vcpu,memory_mib,on_demand_usd\r\nbig,2,8192,1.250\r\n,,,\r\n",
                "sep=;\nName;vCPU;Memory MiB;On Demand USD\nbig;2;8.192;1,25\n",
                "Our prices, 2026,,\n\n\"name\",\"vcpu\",\"memory_mib\",\"on_demand_usd\"\n big ,2.0,\"8,192\",$1.25",
                "note\tname\tvcpu\tmemory_mib\ton_demand_usd\t\nx\tbig\t2\t8192\t1.25E+00\t\n"
            })
    void aSpreadsheetsFileIsReadAsAPlainOne(String text) {
        InstanceType type = with(text).type("big").orElseThrow();

        assertThat(type.vcpus()).isEqualTo(2);
        assertThat(type.memoryMib()).isEqualTo(8192);
        assertThat(type.onDemandPrice()).contains(new BigDecimal("1.25"));
    }

    @Test
    void unicodeTextIsReadByItsMark(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("prices.txt"), HEADER + "big,2,8192,1\n", UTF_16);

        assertThat(InstanceCatalogue.builtIn().with(file).type("big")).isPresent();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "b,two,8192,1|:4: b: vcpu: \"two\" is not a whole number",
                "b,2,7.5,1|:4: b: memory_mib: \"7.5\" is not a whole number",
                "b,2,,1|:4: b: memory_mib: is required",
                "b,2,8192,-1|:4: b: on_demand_usd: \"-1\" is not a price",
                "b,2,8192,€1|:4: b: on_demand_usd: \"€1\" is not a price",
                "b,2,8192,0,5|:4: has 5 cells, and the header has 4",
                "b,2|:4: has 2 cells, and the header has 4",
                "Total,2,8192,1|:4: Total: is a spreadsheet's summary",
                "a,2,8192,2|:4: a: is listed twice"
            })
    void aBadRowIsRefusedWithItsLine(String row, String message) {
        assertThatThrownBy(() -> with(HEADER + "a,2,8192,1\n\n" + row))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "name,vcpu,memory|the header has no column memory_mib",
                "name,vcpu,memory_mib,ondemand_usd|did you mean \"on_demand_usd\"?",
                "name,vcpu,memory_mib|has a header, but no instance type",
                "kind: Pod|is no catalogue",
                "{\"Reservations\": []}|holds no instance type",
                "{\"InstanceTypes\": [{|is not what the AWS command line prints"
            })
    void aFileThatIsNoCatalogueIsRefused(String text, String message) {
        assertThatThrownBy(() -> with(text)).isInstanceOf(InputException.class).hasMessageContaining(message);
    }

    @Test
    void theOutputsOfTheAwsCommandLineAddUpToACatalogue() {
        InstanceType type = with(
                        """
                        {"InstanceTypes": [{"InstanceType": "z9g.large", "VCpuInfo": {"DefaultVCpus": 2}, "MemoryInfo": {"SizeInMiB": 8192},
                          "ProcessorInfo": {"SupportedArchitectures": ["arm64"]},
                          "NetworkInfo": {"DefaultNetworkCardIndex": 0, "MaximumNetworkInterfaces": 9, "Ipv4AddressesPerInterface": 10,
                            "NetworkCards": [{"MaximumNetworkInterfaces": 3}, {"MaximumNetworkInterfaces": 6}]}}]}""",
                        "{\"PriceList\": [" + product("z9g.large", "Linux", "eu-west-1", "0.1070000000") + ","
                                + product("z9g.large", "Windows", "eu-west-1", "0.2")
                                + "], \"FormatVersion\": \"aws_v1\"}",
                        """
                        {"SpotPriceHistory": [
                          {"AvailabilityZone": "a", "InstanceType": "z9g.large", "ProductDescription": "Linux/UNIX", "SpotPrice": "0.03", "Timestamp": "2026-01-02T00:00:00+00:00"},
                          {"AvailabilityZone": "a", "InstanceType": "z9g.large", "ProductDescription": "Linux/UNIX", "SpotPrice": "0.09", "Timestamp": "2026-01-01T00:00:00+00:00"},
                          {"AvailabilityZone": "a", "InstanceType": "z9g.large", "ProductDescription": "Windows", "SpotPrice": "0.15", "Timestamp": "2026-01-03T00:00:00+00:00"},
                          {"AvailabilityZone": "b", "InstanceType": "z9g.large", "ProductDescription": "Linux/UNIX", "SpotPrice": "0.04", "Timestamp": "2026-01-01T00:00:00+00:00"}]}""")
                .type("z9g.large")
                .orElseThrow();

        assertThat(type.architecture()).isEqualTo("arm64");
        assertThat(type.count("enis")).isEqualTo(3);
        assertThat(type.onDemandPrice()).contains(new BigDecimal("0.107"));
        assertThat(type.spotPrice("a")).contains(new BigDecimal("0.03"));
        assertThat(type.spotPrice("c")).contains(new BigDecimal("0.04"));
    }

    @Test
    void aPriceListOfSeveralRegionsIsRefused() {
        assertThatThrownBy(() -> with("{\"PriceList\": [" + product("m5.large", "Linux", "eu-west-1", "0.1") + ",\n"
                        + product("m5.large", "Linux", "us-east-2", "0.2") + "]}"))
                .hasMessageContaining(":2: has prices of eu-west-1 and of us-east-2");
    }
}
