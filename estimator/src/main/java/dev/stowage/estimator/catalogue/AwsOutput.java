package dev.stowage.estimator.catalogue;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Timestamps;
import dev.stowage.snapshot.model.InputException;
import java.io.Reader;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads the JSON that the AWS command line prints about instance types, their prices and their spot prices. */
final class AwsOutput {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
    /** What tells the plain Linux price from those with licences, dedicated hosts and reservations. */
    private static final Map<String, String> PLAIN_LINUX = Map.of(
            "operatingSystem", "Linux",
            "tenancy", "Shared",
            "capacitystatus", "Used",
            "preInstalledSw", "NA",
            "marketoption", "OnDemand",
            "locationType", "AWS Region");

    /** The price of a type in a zone from some time on. */
    record SpotPrice(String type, String zone, BigDecimal price, Instant since) {}

    final List<CatalogueRow> rows = new ArrayList<>();
    final List<SpotPrice> spotPrices = new ArrayList<>();
    private String location = "";

    private AwsOutput() {}

    /** Several outputs may follow each other, as the pages of one do. */
    static AwsOutput read(String file, Reader text) {
        AwsOutput output = new AwsOutput();
        try (JsonParser parser = JSON.createParser(text)) {
            while (parser.nextToken() == JsonToken.START_OBJECT) {
                output.readObject(file, parser);
            }
        } catch (JacksonException malformed) {
            String line = malformed.getLocation() == null
                    ? ""
                    : ":" + malformed.getLocation().getLineNr();
            throw new InputException("is not what the AWS command line prints: " + malformed.getOriginalMessage())
                    .at(file + line);
        }
        if (output.rows.isEmpty() && output.spotPrices.isEmpty()) {
            throw new InputException(
                            "holds no instance type and no Linux price. JSON is read from aws ec2"
                                    + " describe-instance-types, aws pricing get-products and aws ec2 describe-spot-price-history")
                    .at(file);
        }
        return output;
    }

    private void readObject(String file, JsonParser parser) {
        ObjectNode rest = JSON.createObjectNode();
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            parser.nextToken();
            switch (field) {
                case "InstanceTypes" -> each(file, parser, this::addType);
                case "PriceList" ->
                    each(file, parser, entry -> addPrice(entry.isString() ? JSON.readTree(entry.asString()) : entry));
                case "SpotPriceHistory" -> each(file, parser, this::addSpotPrice);
                default -> rest.set(field, parser.<JsonNode>readValueAsTree());
            }
        }
        // One entry of a price list, as jq leaves it.
        within(file, () -> addPrice(rest));
    }

    private static void each(String file, JsonParser parser, Consumer<JsonNode> reader) {
        if (parser.currentToken() != JsonToken.START_ARRAY) {
            throw new InputException("must be a list")
                    .inField(parser.currentName())
                    .at(file);
        }
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            String place = file + ":" + parser.currentTokenLocation().getLineNr();
            within(place, () -> reader.accept(parser.readValueAsTree()));
        }
    }

    private static void within(String place, Runnable reading) {
        try {
            reading.run();
        } catch (InputException problem) {
            throw problem.at(place);
        }
    }

    private void addType(JsonNode type) {
        String architectures = type.at("/ProcessorInfo/SupportedArchitectures").toString();
        if (architectures.contains("_mac")) {
            return;
        }
        Map<String, String> row = new HashMap<>();
        Map.of(
                        "name",
                        "/InstanceType",
                        "vcpu",
                        "/VCpuInfo/DefaultVCpus",
                        "memory_mib",
                        "/MemoryInfo/SizeInMiB",
                        "burstable",
                        "/BurstablePerformanceSupported",
                        "hypervisor",
                        "/Hypervisor",
                        "ipv4_per_eni",
                        "/NetworkInfo/Ipv4AddressesPerInterface",
                        "encryption_in_transit",
                        "/NetworkInfo/EncryptionInTransitSupported",
                        "efa",
                        "/NetworkInfo/EfaInfo/MaximumEfaInterfaces",
                        "ebs_attachments",
                        "/EbsInfo/MaximumEbsAttachments",
                        "ebs_attachment_type",
                        "/EbsInfo/AttachmentLimitType")
                .forEach((column, path) -> row.put(column, text(type, path)));
        row.put("provider", Cloud.AWS.toString());
        row.put("arch", architectures.contains("arm64") ? "arm64" : "amd64");
        row.put("cpu_manufacturer", labelValue(type, "/ProcessorInfo/Manufacturer"));
        row.put("clock_mhz", thousands(type, "/ProcessorInfo/SustainedClockSpeedInGhz"));
        row.put("ebs_mbps", text(type, "/EbsInfo/EbsOptimizedInfo/MaximumBandwidthInMbps"));
        if (!text(type, "/InstanceStorageInfo/NvmeSupport").equals("unsupported")) {
            row.put("local_nvme_gb", text(type, "/InstanceStorageInfo/TotalSizeInGB"));
        }
        JsonNode cards = type.at("/NetworkInfo/NetworkCards");
        JsonNode card =
                cards.path(type.at("/NetworkInfo/DefaultNetworkCardIndex").asInt(0));
        row.put("enis", text(card.isMissingNode() ? type.path("NetworkInfo") : card, "/MaximumNetworkInterfaces"));
        row.put("network_mbps", cards.size() == 1 ? thousands(card, "/BaselineBandwidthInGbps") : "");
        addDevice(row, "gpu", type.at("/GpuInfo/Gpus/0"));
        row.put("gpu_memory_mib", text(type, "/GpuInfo/Gpus/0/MemoryInfo/SizeInMiB"));
        JsonNode neuron = type.at("/NeuronInfo/NeuronDevices/0");
        addDevice(
                row,
                "accelerator",
                neuron.isMissingNode() ? type.at("/InferenceAcceleratorInfo/Accelerators/0") : neuron);
        if (!neuron.isMissingNode()) {
            row.put("accelerator_manufacturer", "aws");
        }
        rows.add(CatalogueRow.checked(row));
    }

    private static void addDevice(Map<String, String> row, String kind, JsonNode device) {
        row.put(kind + "_count", text(device, "/Count"));
        row.put(kind + "_manufacturer", labelValue(device, "/Manufacturer"));
        row.put(kind + "_name", labelValue(device, "/Name"));
    }

    private void addPrice(JsonNode entry) {
        JsonNode product = entry.at("/product/attributes");
        String price = entry.at("/terms/OnDemand").findValues("USD").stream()
                .map(amount -> amount.asString(""))
                .filter(amount ->
                        Fields.in("pricePerUnit", () -> Column.price(amount)).signum() > 0)
                .findFirst()
                .orElse("");
        if (price.isEmpty()
                || !text(product, "/instanceType").contains(".")
                || PLAIN_LINUX.entrySet().stream()
                        .anyMatch(wanted -> product.has(wanted.getKey())
                                && !text(product, "/" + wanted.getKey()).equals(wanted.getValue()))) {
            return;
        }
        String here = text(product, "/location");
        if (!location.isEmpty() && !location.equals(here)) {
            throw new InputException("has prices of " + location + " and of " + here
                    + "; ask for one region, with --filters Type=TERM_MATCH,Field=regionCode,Value=REGION");
        }
        location = here;
        String gibibytes = text(product, "/memory").replace(" GiB", "").replace(",", "");
        rows.add(CatalogueRow.checked(Map.of(
                "provider",
                Cloud.AWS.toString(),
                "arch",
                text(product, "/physicalProcessor").contains("Graviton") ? "arm64" : "",
                "gpu_count",
                text(product, "/gpu").matches("\\d+") ? text(product, "/gpu") : "",
                "name",
                text(product, "/instanceType"),
                "region",
                Fields.text(
                        text(product, "/regionCode"), here.equals("US East (N. Virginia)") ? Cloud.AWS.region() : here),
                "vcpu",
                text(product, "/vcpu"),
                "memory_mib",
                gibibytes.matches("\\d+(\\.\\d+)?")
                        ? Long.toString(Math.round(1024 * Double.parseDouble(gibibytes)))
                        : gibibytes,
                "on_demand_usd",
                price)));
    }

    private void addSpotPrice(JsonNode entry) {
        if (Fields.text(text(entry, "/ProductDescription"), "Linux/UNIX").startsWith("Linux/UNIX")) {
            spotPrices.add(new SpotPrice(
                    Fields.required("InstanceType", text(entry, "/InstanceType")),
                    Fields.required("AvailabilityZone", text(entry, "/AvailabilityZone")),
                    Fields.in("SpotPrice", () -> Column.price(text(entry, "/SpotPrice"))),
                    Fields.in("Timestamp", () -> Timestamps.parse(text(entry, "/Timestamp")))
                            .orElse(Instant.MIN)));
        }
    }

    private static String text(JsonNode parent, String path) {
        JsonNode value = parent.at(path);
        return value.isValueNode() && !value.isNull() ? value.asString() : "";
    }

    private static String labelValue(JsonNode parent, String path) {
        return text(parent, path).toLowerCase(Locale.ROOT).replace(' ', '-');
    }

    private static String thousands(JsonNode parent, String path) {
        JsonNode value = parent.at(path);
        return value.isNumber() ? Long.toString(Math.round(1000 * value.asDouble())) : "";
    }
}
