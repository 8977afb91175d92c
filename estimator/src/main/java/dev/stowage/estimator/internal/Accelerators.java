package dev.stowage.estimator.internal;

import dev.stowage.snapshot.devices.Attribute;
import dev.stowage.snapshot.devices.DeviceInfo;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Resources;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the extended resources that make a node dear from those that every node has, and counts a node's GPUs. */
public final class Accelerators {
    private static final List<String> WORDS = List.of("gpu", "/tpu", "neuron", "gaudi", "fpga", "nvidia.com/mig");

    /** What drivers advertise beside their cards, to share them out or to watch them. */
    private static final List<String> MEASURES =
            List.of("mem", "core", "tiles", "monitoring", "percent", "ratio", "priority", "gpu-count");

    private static final Pattern CARD = Pattern.compile("[^/]+/gpu|gpu\\.[^/]+/[^/]+");
    /** A MIG profile's first number is its sevenths of a card. */
    private static final Pattern MIG = Pattern.compile("nvidia\\.com/mig-(?:\\d+c\\.)?(\\d)g\\..*");

    private static final List<String> TYPE_LABELS = List.of(
            "cloud.google.com/gke-accelerator",
            "k8s.amazonaws.com/accelerator",
            "karpenter.k8s.aws/instance-gpu-name",
            "kubernetes.azure.com/accelerator",
            "accelerator",
            "nvidia.com/gpu.product");

    private Accelerators() {}

    /** Whether a resource counts accelerators or parts of them, and not their memory or cores. */
    public static boolean isOne(String resource) {
        int slash = resource.indexOf('/');
        return slash > 0
                && WORDS.stream().anyMatch(resource::contains)
                && MEASURES.stream().noneMatch(measure -> resource.indexOf(measure, slash) > 0);
    }

    /** The accelerators among these resources, by name. */
    public static SortedMap<String, Long> in(Resources resources) {
        SortedMap<String, Long> amounts = resources.toMap();
        amounts.keySet().removeIf(name -> !isOne(name));
        return amounts;
    }

    /** The value of the node's accelerator label, such as {@code nvidia-l4}. */
    public static Optional<String> typeOf(NodeInfo node) {
        return TYPE_LABELS.stream()
                .flatMap(label -> Stream.ofNullable(node.labels().get(label)))
                .findFirst();
    }

    public static boolean isGpuDriver(String driver) {
        return driver.contains("gpu");
    }

    /** A node's physical cards. One that is cut into slices, shared in time, or offered both as a resource and through DRA counts once. */
    public static long gpusOn(NodeInfo node) {
        return Math.max(
                advertisedCards(node.spec()),
                cardsIn(node.slices().stream().filter(slice -> isGpuDriver(slice.driver()))));
    }

    /** The type is one of {@link #gpuTypesOn}. A resource counts as it is advertised. */
    public static long gpusOn(NodeInfo node, String type) {
        return TYPE_LABELS.stream().anyMatch(label -> type.equals(node.labels().get(label)))
                ? gpusOn(node)
                : Math.max(
                        node.spec().allocatable().get(type),
                        cardsIn(node.slices().stream()
                                .filter(slice -> slice.driver().equals(type))));
    }

    /** The names by which a limit may mean a node's GPUs: its accelerator labels' values, extended resources and DRA drivers. */
    public static List<String> gpuTypesOn(NodeInfo node) {
        List<String> types = new ArrayList<>();
        TYPE_LABELS.stream().map(node.labels()::get).filter(Objects::nonNull).forEach(types::add);
        node.spec().allocatable().toMap().keySet().stream()
                .filter(name -> name.contains("/"))
                .forEach(types::add);
        node.slices().forEach(slice -> types.add(slice.driver()));
        return types;
    }

    private static long advertisedCards(NodeSpec node) {
        long whole = 0;
        long sevenths = 0;
        SortedMap<String, Long> advertised = in(node.allocatable());
        for (Map.Entry<String, Long> resource : advertised.entrySet()) {
            Matcher mig = MIG.matcher(resource.getKey());
            if (mig.matches()) {
                sevenths += Long.parseLong(mig.group(1)) * resource.getValue();
            } else if (CARD.matcher(resource.getKey()).matches()) {
                whole += resource.getValue();
            }
        }
        long cards = whole + (sevenths + 6) / 7;
        boolean shared = advertised.keySet().stream().anyMatch(name -> name.endsWith(".shared"));
        // NVIDIA's label counts slices under the single MIG strategy, and only the whole cards under the mixed one.
        long labelled = number(node.labels().get("nvidia.com/gpu.count"));
        if (labelled > 0 && (whole > 0 || shared)) {
            boolean single =
                    String.valueOf(node.labels().get("nvidia.com/gpu.product")).contains("-MIG-");
            long each = Math.max(1, number(node.labels().get("nvidia.com/gpu.slices.gi")));
            return single
                    ? (labelled * each + 6) / 7
                    : Math.max(Math.min(labelled, shared ? labelled : whole), sevenths > 0 ? cards : 0);
        }
        return Math.max(cards, shared ? 1 : 0);
    }

    private static long number(@Nullable String label) {
        return label != null && label.matches("\\d{1,9}") ? Long.parseLong(label) : 0;
    }

    /** A partition names its card, which may be on offer whole as well. */
    private static long cardsIn(Stream<SliceInfo> slices) {
        Set<String> cards = new HashSet<>();
        slices.forEach(slice -> {
            for (DeviceInfo device : slice.content().devices()) {
                Attribute parent = device.properties().attribute(slice.driver() + "/parentUUID");
                Attribute own = device.properties().attribute(slice.driver() + "/uuid");
                String card = slice.pool() + "/";
                if (!device.consumesCounters().isEmpty()) {
                    card += device.consumesCounters().get(0).name();
                } else if (parent != null || own != null) {
                    card += Objects.requireNonNullElse(parent, own).text();
                } else {
                    card += device.name();
                }
                cards.add(card);
            }
        });
        return cards.size();
    }
}
