package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import io.vavr.Lazy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What the nodes in the input tell about a node that does not exist yet. Each part is worked out once, when it is first asked for. */
final class KnownNodes {
    private final Cluster cluster;
    private final List<NodeInfo> nodes;
    private final Lazy<SortedMap<String, List<NodeInfo>>> byType;
    private final Lazy<SortedMap<String, List<NodeInfo>>> byZone;
    private final Lazy<Map<String, NodeCsiDriver>> drivers = Lazy.of(this::findDrivers);
    private final Map<String, Optional<String>> usual = new ConcurrentHashMap<>();
    private final Map<String, Optional<String>> synonyms = new ConcurrentHashMap<>();

    KnownNodes(Cluster cluster) {
        this.cluster = cluster;
        nodes = cluster.state().nodes();
        byType = Lazy.of(() -> by(KnownNodes::typeOfSized));
        byZone = Lazy.of(() -> by(node -> Optional.ofNullable(node.labels().get(Labels.ZONE))));
    }

    private SortedMap<String, List<NodeInfo>> by(Function<NodeInfo, Optional<String>> key) {
        SortedMap<String, List<NodeInfo>> index = new TreeMap<>();
        nodes.forEach(node -> key.apply(node)
                .ifPresent(value -> index.computeIfAbsent(value, unused -> new ArrayList<>())
                        .add(node)));
        return index;
    }

    private static Optional<String> typeOfSized(NodeInfo node) {
        return node.spec().allocatable().memory() == 0
                ? Optional.empty()
                : NodeLabels.instanceType(node.labels()::get).map(type -> type.toLowerCase(Locale.ROOT));
    }

    /** Those that have reported their size. */
    List<NodeInfo> ofType(String type) {
        return byType.get().getOrDefault(type.toLowerCase(Locale.ROOT), List.of());
    }

    /** Sorted. */
    List<String> zones() {
        return List.copyOf(byZone.get().keySet());
    }

    /** The most common value of a label. */
    Optional<String> usual(String key) {
        return usual.computeIfAbsent(key, unused -> mostCommon(nodes, key));
    }

    static Optional<String> mostCommon(List<NodeInfo> nodes, String key) {
        return nodes.stream()
                .map(node -> node.labels().get(key))
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(value -> value, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .min(Comparator.comparingLong(count -> -count.getValue()))
                .map(Map.Entry::getKey);
    }

    /** Linux, unless every node runs something else. */
    String operatingSystem() {
        return nodes.stream().anyMatch(node -> "linux".equals(node.labels().get(NodeLabels.OS)))
                ? "linux"
                : usual(NodeLabels.OS).orElse("linux");
    }

    /** The CSI drivers that every Linux node with a CSINode runs, each with its lowest attach limit. */
    Map<String, NodeCsiDriver> drivers() {
        return drivers.get();
    }

    private Map<String, NodeCsiDriver> findDrivers() {
        List<NodeInfo> equipped = nodes.stream()
                .filter(node -> !"windows".equals(node.labels().get(NodeLabels.OS))
                        && node.spec().csiDrivers().values().stream().anyMatch(NodeCsiDriver::installed))
                .toList();
        if (equipped.isEmpty()) {
            return Map.of();
        }
        Map<String, NodeCsiDriver> common = new HashMap<>(cluster.state()
                .objects()
                .storage()
                .driversOfNewNodeLike(equipped.get(0).spec()));
        for (NodeInfo node : equipped) {
            Map<String, NodeCsiDriver> own = node.spec().csiDrivers();
            common.keySet().retainAll(own.keySet());
            common.replaceAll((name, driver) -> {
                NodeCsiDriver other = own.getOrDefault(name, driver);
                return !other.installed()
                                || other.attachLimit().orElse(Integer.MAX_VALUE)
                                        < driver.attachLimit().orElse(Integer.MAX_VALUE)
                        ? other.withEmptyDisks(driver.emptyDisks())
                        : driver;
            });
        }
        return Map.copyOf(common);
    }

    /** These labels with what the cloud and the kubelet add for the zone that they name: its region and id, and the drivers' topology. */
    Labels located(Labels labels, Map<String, NodeCsiDriver> csiDrivers) {
        Map<String, String> all = labels.toMap();
        String zone = labels.get(Labels.ZONE);
        List<NodeInfo> neighbours = zone == null ? List.of() : byZone.get().getOrDefault(zone, List.of());
        for (String key : List.of(NodeLabels.REGION, NodeLabels.ZONE_ID)) {
            neighbours.stream()
                    .map(node -> node.labels().get(key))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(value -> all.putIfAbsent(key, value));
        }
        for (NodeCsiDriver driver : csiDrivers.values()) {
            for (String key : driver.topologyKeys()) {
                if (!all.containsKey(key)) {
                    synonyms.computeIfAbsent(key, this::synonymOf)
                            .map(same -> same.equals(Labels.HOSTNAME)
                                    ? Optional.of(Blueprint.NAME)
                                    : Optional.ofNullable(all.get(same)))
                            .orElseGet(() -> mostCommon(neighbours, key).or(() -> sharedByAll(key)))
                            .ifPresent(value -> all.put(key, value));
                }
            }
        }
        return Labels.of(all);
    }

    /** The well-known label that a driver's topology label repeats on every node that has it or, on none, by its name. */
    private Optional<String> synonymOf(String key) {
        List<NodeInfo> holders =
                nodes.stream().filter(node -> node.labels().has(key)).toList();
        if (holders.isEmpty()) {
            String name = key.substring(key.indexOf('/') + 1).toLowerCase(Locale.ROOT);
            if (name.endsWith("zone") || name.endsWith("region")) {
                return Optional.of(name.endsWith("zone") ? Labels.ZONE : NodeLabels.REGION);
            }
            return name.contains("node") || name.contains("host") ? Optional.of(Labels.HOSTNAME) : Optional.empty();
        }
        if (holders.stream().allMatch(node -> node.name().equals(node.labels().get(key)))) {
            return Optional.of(Labels.HOSTNAME);
        }
        return List.of(Labels.ZONE, NodeLabels.REGION, Labels.HOSTNAME).stream()
                .filter(same -> holders.stream()
                        .allMatch(node -> Objects.equals(
                                node.labels().get(key), node.labels().get(same))))
                .findFirst();
    }

    private Optional<String> sharedByAll(String key) {
        List<String> values = nodes.stream()
                .map(node -> node.labels().get(key))
                .filter(Objects::nonNull)
                .distinct()
                .limit(2)
                .toList();
        return values.size() == 1 ? Optional.of(values.get(0)) : Optional.empty();
    }
}
