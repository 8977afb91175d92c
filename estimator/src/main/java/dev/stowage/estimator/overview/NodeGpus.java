package dev.stowage.estimator.overview;

import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.snapshot.devices.Attribute;
import dev.stowage.snapshot.devices.DeviceInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.PoolUsage;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A node's GPUs by kind, and who holds them. A node that offers them through DRA and as a resource has each only once. */
final class NodeGpus {
    /** A MIG profile such as {@code 3g.20gb} starts with how many sevenths of a card it is. */
    private static final Pattern MIG_PROFILE = Pattern.compile("(\\d)g\\.\\d+gb");

    /** Resources such as {@code aliyun.com/gpu-mem} measure a card's parts, and count no cards. */
    private static final Pattern PARTS_OF_A_CARD = Pattern.compile("mem|core$|cores$|milli");

    private static final double SEVENTHS = 7;

    private final SortedMap<String, Long> totals = new TreeMap<>();
    private final Map<String, Long> used = new HashMap<>();
    private final Map<String, Double> cardsByNamespace = new HashMap<>();

    NodeGpus(NodeInfo node, DraSnapshot dra) {
        for (SliceInfo slice : node.slices()) {
            if (Accelerators.isGpuDriver(slice.driver())) {
                slice.content().devices().forEach(device -> addDevice(device, dra.usage(slice.pool())));
            }
        }
        if (totals.isEmpty()) {
            Accelerators.in(node.spec().allocatable()).keySet().stream()
                    .filter(resource -> !PARTS_OF_A_CARD.matcher(resource).find())
                    .forEach(resource -> addResource(resource, node));
        }
    }

    private void addDevice(DeviceInfo device, PoolUsage usage) {
        String kind = attribute(device, "productName")
                        .orElse(device.properties().driver())
                + attribute(device, "profile").map(profile -> " MIG " + profile).orElse("");
        List<PoolUsage.Hold> holds = usage.holds(device.name());
        totals.merge(kind, 1L, Long::sum);
        used.merge(kind, holds.isEmpty() ? 0L : 1L, Long::sum);
        holds.forEach(
                hold -> cardsByNamespace.merge(hold.claim().namespace(), cardsIn(kind) / holds.size(), Double::sum));
    }

    private static Optional<String> attribute(DeviceInfo device, String name) {
        return Optional.ofNullable(
                        device.properties().attribute(device.properties().driver() + "/" + name))
                .map(Attribute::text);
    }

    private void addResource(String resource, NodeInfo node) {
        Optional<String> type = Accelerators.typeOf(node);
        String kind = resource.endsWith("/gpu")
                ? type.orElse(resource)
                : type.map(name -> name + " ").orElse("") + resource;
        totals.merge(kind, node.spec().allocatable().get(resource), Long::sum);
        used.merge(kind, node.requested().get(resource), Long::sum);
        for (PodInfo pod : node.pods()) {
            cardsByNamespace.merge(
                    pod.namespace(), cardsIn(kind) * (double) pod.held().get(resource), Double::sum);
        }
    }

    private static double cardsIn(String kind) {
        Matcher profile = MIG_PROFILE.matcher(kind);
        return profile.find() ? Integer.parseInt(profile.group(1)) / SEVENTHS : 1;
    }

    Vector<GpuUse> byKind() {
        boolean whole = used.values().stream().allMatch(count -> count == 0);
        return Vector.ofAll(totals.entrySet())
                .map(kind -> GpuUse.onOneNode(
                        kind.getKey(),
                        kind.getValue(),
                        Math.max(0, kind.getValue() - used.getOrDefault(kind.getKey(), 0L)),
                        whole));
    }

    /** The node's GPUs in whole cards, for dividing its price. */
    double cards() {
        return totals.entrySet().stream()
                .mapToDouble(kind -> cardsIn(kind.getKey()) * (double) kind.getValue())
                .sum();
    }

    double cardsHeldBy(String namespace) {
        return cardsByNamespace.getOrDefault(namespace, 0.0);
    }
}
