package dev.stowage.estimator.internal.clusterapi;

import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.Quantity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** What a node of a group without members will be, from the group's annotations and, where those are silent, its infrastructure template. */
public final class TemplateFromZero {
    private static final String PREFIX = "capacity.cluster-autoscaler.kubernetes.io/";

    /** Of a Machine's labels, Cluster API copies only these to its Node. */
    private static final Pattern COPIED_LABEL = Pattern.compile(
            "(node-role\\.kubernetes\\.io|(.+\\.)?node-restriction\\.kubernetes\\.io|(.+\\.)?node\\.cluster\\.x-k8s\\.io)/.*");

    private static final Pattern LABEL = Pattern.compile("([^=]+)=(.*)");
    private static final Pattern TAINT = Pattern.compile("([^=:]+)=?([^:]*):(NoSchedule|PreferNoSchedule|NoExecute)");
    private static final Pattern CSI_DRIVER = Pattern.compile("([^=]+)=(\\d{1,6})");
    private static final Pattern COUNT = Pattern.compile("\\d{1,4}");

    private final MachineObject group;
    private final JsonNode machine;
    private final JsonNode infrastructure;

    private TemplateFromZero(MachineGroup source) {
        group = source.object();
        machine = group.body().at("/spec/template");
        infrastructure = source.infrastructure()
                .map(found -> found.body().path("status"))
                .orElse(MissingNode.getInstance());
    }

    /**
     * In the form of a NodeGroup's {@code template}. Empty unless both the CPU and the memory are known.
     *
     * @throws InputException for an annotation that is not valid
     */
    public static Optional<Map<String, Object>> of(MachineGroup group) {
        return new TemplateFromZero(group).build();
    }

    private Optional<Map<String, Object>> build() {
        Map<String, String> capacity = capacity();
        if (!capacity.containsKey("cpu") || !capacity.containsKey("memory")) {
            return Optional.empty();
        }
        Map<String, Object> template = new HashMap<>();
        template.put(
                "node",
                Map.of(
                        "metadata", Map.of("labels", labels()),
                        "spec", Map.of("taints", taints()),
                        "status", Map.of("allocatable", capacity)));
        group.annotation(PREFIX + "dra-driver")
                .ifPresent(driver -> template.put("resourceSlices", List.of(slice(driver))));
        List<Object> drivers = entries(
                "csi-driver",
                CSI_DRIVER,
                "driver=limit",
                entry -> Map.of(
                        "name", entry.group(1), "allocatable", Map.of("count", Integer.valueOf(entry.group(2)))));
        if (!drivers.isEmpty()) {
            template.put("csiNode", Map.of("spec", Map.of("drivers", drivers)));
        }
        return Optional.of(template);
    }

    private Map<String, String> capacity() {
        Map<String, String> capacity = texts(infrastructure.path("capacity"));
        quantity("machine.openshift.io/vCPU").ifPresent(cores -> capacity.put("cpu", cores));
        quantity("machine.openshift.io/memoryMb").ifPresent(size -> capacity.put("memory", size + "Mi"));
        quantity("machine.openshift.io/GPU").ifPresent(count -> capacity.put("nvidia.com/gpu", count));
        quantity("machine.openshift.io/maxPods").ifPresent(count -> capacity.put("pods", count));
        quantity(PREFIX + "cpu").ifPresent(cores -> capacity.put("cpu", cores));
        quantity(PREFIX + "memory").ifPresent(size -> capacity.put("memory", size));
        quantity(PREFIX + "ephemeral-disk").ifPresent(size -> capacity.put("ephemeral-storage", size));
        quantity(PREFIX + "maxPods").ifPresent(count -> capacity.put("pods", count));
        group.annotation(PREFIX + "gpu-type").ifPresent(resource -> capacity.put(resource, Integer.toString(gpus())));
        return capacity;
    }

    private Optional<String> quantity(String key) {
        Optional<String> text = group.annotation(key);
        try {
            text.ifPresent(Quantity::parse);
            return text;
        } catch (InputException problem) {
            throw problem.inField("metadata.annotations." + key);
        }
    }

    private int gpus() {
        return entries("gpu-count", COUNT, "a number", count -> Integer.parseInt(count.group())).stream()
                .findFirst()
                .orElse(0);
    }

    private Object slice(String driver) {
        List<?> devices = IntStream.range(0, gpus())
                .mapToObj(i -> Map.of("name", "gpu-" + i, "attributes", Map.of("type", Map.of("string", "gpu"))))
                .toList();
        return Map.of("spec", Map.of("driver", driver, "pool", Map.of("name", "local"), "devices", devices));
    }

    private Map<String, String> labels() {
        Map<String, String> labels = texts(machine.at("/metadata/labels"));
        labels.keySet().removeIf(key -> !COPIED_LABEL.matcher(key).matches());
        labels.putAll(texts(machine.at("/spec/metadata/labels")));
        Map<String, String> platform = texts(infrastructure.path("nodeInfo"));
        Optional.ofNullable(platform.get("architecture")).ifPresent(arch -> labels.put("kubernetes.io/arch", arch));
        Optional.ofNullable(platform.get("operatingSystem")).ifPresent(os -> labels.put("kubernetes.io/os", os));
        // Azure numbers its failure domains, and puts the region in front of that on the node.
        String domain = machine.at("/spec/failureDomain").asString("");
        if (!domain.matches("\\d*")) {
            labels.put(Labels.ZONE, domain);
        }
        entries("labels", LABEL, "key=value", entry -> Map.entry(entry.group(1), entry.group(2)))
                .forEach(label -> labels.put(label.getKey(), label.getValue()));
        return labels;
    }

    private List<Map<String, String>> taints() {
        List<Map<String, String>> taints = new ArrayList<>();
        for (JsonNode taint : machine.at("/spec/taints")) {
            taints.add(taint(
                    taint.path("key").asString(""),
                    taint.path("value").asString(""),
                    taint.path("effect").asString("")));
        }
        taints.addAll(entries(
                "taints", TAINT, "key=value:Effect", entry -> taint(entry.group(1), entry.group(2), entry.group(3))));
        return taints.stream().distinct().toList();
    }

    private static Map<String, String> taint(String key, String value, String effect) {
        return Map.of("key", key, "value", value, "effect", effect);
    }

    /** The entries of an annotation, which has commas between them. */
    private <T> List<T> entries(String name, Pattern form, String example, Function<Matcher, T> conversion) {
        return Stream.of(group.annotation(PREFIX + name).orElse("").split(",", -1))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .map(entry -> {
                    Matcher parts = form.matcher(entry);
                    if (!parts.matches()) {
                        throw new InputException('"' + entry + "\" is not " + example)
                                .inField("metadata.annotations." + PREFIX + name);
                    }
                    return conversion.apply(parts);
                })
                .toList();
    }

    private static Map<String, String> texts(JsonNode mapping) {
        Map<String, String> texts = new TreeMap<>();
        mapping.properties()
                .forEach(entry -> texts.put(entry.getKey(), entry.getValue().asString("")));
        return texts;
    }
}
