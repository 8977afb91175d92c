package dev.stowage.estimator.groups;

import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.internal.karpenter.NodeClassSpec;
import dev.stowage.estimator.internal.karpenter.NodePoolSpec;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The labels that a NodePool chooses for a node besides its type: the zone, the capacity type, and values for the pool's own keys. */
final class PoolPlaces {
    /** Each combination of a pool's own labels multiplies its offerings. */
    private static final int MOST_COMBINATIONS = 32;

    private static final Set<String> WELL_KNOWN = Set.of(
            Labels.ZONE,
            NodeLabels.REGION,
            NodeLabels.ZONE_ID,
            NodeLabels.INSTANCE_TYPE,
            NodeLabels.ARCH,
            NodeLabels.OS,
            NodeLabels.NODE_POOL,
            NodeLabels.CAPACITY_TYPE);
    private static final List<String> PROVIDERS_LABELS =
            List.of("karpenter.k8s.aws/", "eks.amazonaws.com/instance-", "karpenter.k8s.gcp/", "karpenter.azure.com/");

    private final NodePoolSpec pool;
    private final Map<String, String> subnets;
    private final MachineMaker machines;
    private final Consumer<String> warnings;

    PoolPlaces(NodePoolSpec pool, Optional<NodeClassSpec> nodeClass, MachineMaker machines, Consumer<String> warnings) {
        this.pool = pool;
        this.machines = machines;
        this.warnings = warnings;
        subnets = nodeClass.<Map<String, String>>map(NodeClassSpec::zoneIds).orElse(Map.of());
    }

    /** Whether the provider sets the label. Any other is the pool's own. */
    static boolean isWellKnown(String key) {
        return WELL_KNOWN.contains(key) || PROVIDERS_LABELS.stream().anyMatch(key::startsWith);
    }

    /** On demand comes before spot, so that it wins at the same price. */
    List<Labels> in(Cloud cloud, Map<String, NodeCsiDriver> drivers) {
        List<String> capacityTypes = Stream.of(NodeLabels.ON_DEMAND, NodeLabels.SPOT)
                .filter(type -> pool.allows(NodeLabels.CAPACITY_TYPE, type))
                .toList();
        if (capacityTypes.isEmpty()) {
            warnings.accept("allows neither on-demand nor spot, and capacity reservations are not counted");
        }
        List<Labels> own = ownLabels();
        List<Labels> places = new ArrayList<>();
        for (Labels zone : zones(cloud, drivers)) {
            for (String capacityType : capacityTypes) {
                own.forEach(labels ->
                        places.add(NodeLabels.merge(labels, zone).with(NodeLabels.CAPACITY_TYPE, capacityType)));
            }
        }
        return places;
    }

    private List<Labels> zones(Cloud cloud, Map<String, NodeCsiDriver> drivers) {
        Optional<String> region = pool.listed(NodeLabels.REGION)
                .flatMap(regions -> regions.stream().findFirst());
        List<String> names = subnets.isEmpty()
                ? pool.listed(Labels.ZONE).orElseGet(() -> assumedZones(cloud, region))
                : List.copyOf(subnets.keySet());
        List<Labels> zones = new ArrayList<>();
        for (String name : names) {
            Labels given = Labels.NONE.with(Labels.ZONE, name);
            String id = subnets.getOrDefault(name, "");
            Map<String, String> labels = machines.known()
                    .located(id.isEmpty() ? given : given.with(NodeLabels.ZONE_ID, id), drivers)
                    .toMap();
            labels.putIfAbsent(NodeLabels.REGION, region.orElse(NodeLabels.regionOf(name)));
            if (Stream.of(Labels.ZONE, NodeLabels.REGION, NodeLabels.ZONE_ID)
                    .allMatch(key -> pool.allows(key, labels.get(key)))) {
                zones.add(NodeLabels.underBothNames(labels));
            }
        }
        if (zones.isEmpty()) {
            warnings.accept("allows none of the zones "
                    + String.join(", ", names.isEmpty() ? List.of("that it lists") : names)
                    + (subnets.isEmpty() && pool.listed(NodeLabels.ZONE_ID).isPresent()
                            ? ", as far as their ids are known; save ec2nodeclasses too"
                            : ""));
        }
        return zones;
    }

    /** A pool may well have a zone where it has no node just now, and a pod or a volume that needs one shows that. */
    private List<String> assumedZones(Cloud cloud, Optional<String> region) {
        List<String> asked = machines.asked().zones();
        List<String> usual = machines.zones(
                cloud, region.or(() -> asked.stream().sorted().findFirst().map(NodeLabels::regionOf)));
        List<String> zones = Stream.concat(
                        usual.stream(),
                        asked.stream()
                                .filter(zone -> NodeLabels.regionOf(zone).equals(NodeLabels.regionOf(usual.get(0)))))
                .distinct()
                .sorted()
                .toList();
        if (!pool.nodeClass().name().isEmpty()) {
            warnings.accept("is taken to have the zones " + String.join(", ", zones)
                    + ", since neither its requirements nor the status of its node class list them");
        }
        return zones;
    }

    private List<Labels> ownLabels() {
        SortedSet<String> keys = pool.requirements().stream()
                .map(Requirement::key)
                .filter(key -> !isWellKnown(key))
                .collect(Collectors.toCollection(TreeSet::new));
        List<Labels> combinations = List.of(Labels.NONE);
        for (String key : keys) {
            List<String> values = valuesOf(key);
            int room = Math.max(1, MOST_COMBINATIONS / combinations.size());
            if (values.size() > room) {
                warnings.accept("is planned with " + room + " of the " + values.size() + " values of " + key);
            }
            combinations = values.isEmpty()
                    ? combinations
                    : combinations.stream()
                            .flatMap(labels -> values.stream().limit(room).map(value -> labels.with(key, value)))
                            .toList();
        }
        return combinations;
    }

    /** Those that pods ask for come first. Where the pool lists none, Karpenter takes a pod's value, or else makes one up. */
    private List<String> valuesOf(String key) {
        Optional<List<String>> listed = pool.listed(key);
        if (listed.filter(values -> values.size() == 1).isPresent()) {
            return listed.get();
        }
        Stream<String> asked = machines.asked().valuesOf(key).stream();
        Stream<String> others = listed.map(List::stream).orElseGet(() -> madeUp(key));
        return Stream.concat(asked, others)
                .distinct()
                .filter(value -> pool.allows(key, value))
                .toList();
    }

    /** Numbers just within the bounds that pods and the pool set, and 0. */
    private Stream<String> madeUp(String key) {
        return Stream.concat(
                Stream.concat(machines.asked().pendingRequirements().stream(), pool.requirements().stream())
                        .filter(rule -> rule.key().equals(key)
                                && (rule.operator() == Requirement.Operator.GT
                                        || rule.operator() == Requirement.Operator.LT)
                                && rule.values().get(0).matches("\\d{1,18}"))
                        .map(rule -> Long.toString(Long.parseLong(rule.values().get(0))
                                + (rule.operator() == Requirement.Operator.GT ? 1 : -1))),
                Stream.of("0"));
    }
}
