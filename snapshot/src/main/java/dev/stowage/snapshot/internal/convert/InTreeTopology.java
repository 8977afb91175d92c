package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Selector;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates an in-tree volume's zone into the node affinity that it has once its CSI driver has taken over. */
final class InTreeTopology {
    private static final String BETA_ZONE = "failure-domain.beta.kubernetes.io/zone";
    private static final String BETA_REGION = "failure-domain.beta.kubernetes.io/region";
    private static final String REGION = "topology.kubernetes.io/region";

    /** The other drivers leave a volume's affinity as it is. */
    private static final Map<String, String> ZONE_KEYS = Map.of(
            InTreeDrivers.EBS, "topology.ebs.csi.aws.com/zone",
            InTreeDrivers.GCE_PD, "topology.gke.io/zone",
            InTreeDrivers.CINDER, "topology.cinder.csi.openstack.org/zone");

    private InTreeTopology() {}

    /** A zone in the affinity is renamed. Without one, the volume's zone label becomes a requirement. */
    static @Nullable NodeSelector migrated(String driver, @Nullable NodeSelector affinity, Labels labels) {
        String driverKey = ZONE_KEYS.get(driver);
        List<NodeSelector.Term> terms = affinity == null ? List.of() : affinity.terms();
        String zoneKey = Stream.concat(
                        Stream.of(Labels.ZONE, BETA_ZONE).filter(key -> mentions(terms, key)),
                        Stream.of(Labels.ZONE, BETA_ZONE).filter(labels::has))
                .findFirst()
                .orElse(null);
        if (driverKey == null || zoneKey == null) {
            return affinity;
        }
        Map<String, String> renamed = zoneKey.equals(BETA_ZONE)
                ? Map.of(BETA_ZONE, driverKey, BETA_REGION, REGION)
                : Map.of(Labels.ZONE, driverKey);
        Selector added = mentions(terms, zoneKey) ? Selector.EVERYTHING : inZones(driverKey, labels.get(zoneKey));
        if (terms.isEmpty()) {
            return added.requirements().isEmpty()
                    ? affinity
                    : new NodeSelector(List.of(new NodeSelector.Term(added, List.of())));
        }
        return new NodeSelector(terms.stream()
                .map(term -> new NodeSelector.Term(
                        withKeys(term.labels(), key -> renamed.getOrDefault(key, key))
                                .and(added),
                        term.fields()))
                .toList());
    }

    private static boolean mentions(List<NodeSelector.Term> terms, String key) {
        return terms.stream()
                .flatMap(term -> term.labels().requirements().stream())
                .anyMatch(rule -> rule.key().equals(key));
    }

    /** A label lists several zones with {@code __} between them. */
    private static Selector inZones(String key, @Nullable String label) {
        List<String> zones = Stream.of(Objects.requireNonNullElse(label, "").split("__", -1))
                .map(String::strip)
                .filter(zone -> !zone.isEmpty())
                .toList();
        return zones.isEmpty()
                ? Selector.EVERYTHING
                : Selector.of(List.of(new Requirement(key, Requirement.Operator.IN, zones)));
    }

    private static Selector withKeys(Selector selector, UnaryOperator<String> rename) {
        return Selector.of(selector.requirements().stream()
                .map(rule -> new Requirement(rename.apply(rule.key()), rule.operator(), rule.values()))
                .toList());
    }
}
