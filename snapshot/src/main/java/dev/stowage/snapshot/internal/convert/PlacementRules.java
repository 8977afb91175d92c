package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.AffinityTerm;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.model.SpreadConstraint;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.snapshot.model.Toleration;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Converts a pod's selectors, affinities, tolerations and spread constraints. */
public final class PlacementRules {
    private static final String REQUIRED = ".requiredDuringSchedulingIgnoredDuringExecution";
    private static final String PREFERRED = ".preferredDuringSchedulingIgnoredDuringExecution";

    private final String namespace;
    private final Labels labels;

    private PlacementRules(String namespace, Labels labels) {
        this.namespace = namespace;
        this.labels = labels;
    }

    static NodeRules nodeRules(PodSpec spec) {
        NodeAffinity affinity =
                spec.getAffinity() == null ? null : spec.getAffinity().getNodeAffinity();
        if (affinity == null && Fields.map(spec.getNodeSelector()).isEmpty() && Fields.isEmpty(spec.getTolerations())) {
            return NodeRules.NONE;
        }
        var required = affinity == null ? null : affinity.getRequiredDuringSchedulingIgnoredDuringExecution();
        var preferred = affinity == null ? null : affinity.getPreferredDuringSchedulingIgnoredDuringExecution();
        return new NodeRules(
                Selector.of(Metadata.labels(spec.getNodeSelector())),
                required == null ? null : Selectors.nodeSelector("affinity.nodeAffinity" + REQUIRED, required),
                Fields.each(
                        "affinity.nodeAffinity" + PREFERRED,
                        preferred,
                        term -> new NodeRules.Preference(
                                Fields.required("weight", term.getWeight()),
                                Fields.in(
                                        "preference",
                                        () -> Selectors.term(Objects.requireNonNullElseGet(
                                                term.getPreference(), NodeSelectorTerm::new))))),
                Fields.each("tolerations", spec.getTolerations(), PlacementRules::toleration));
    }

    public static Toleration toleration(io.fabric8.kubernetes.api.model.Toleration toleration) {
        String operator = Fields.oneOf("operator", toleration.getOperator(), "", "Equal", "Exists", "Gt", "Lt");
        return new Toleration(
                Fields.text(toleration.getKey()),
                operator.equals("Exists") ? null : Fields.text(toleration.getValue()),
                Fields.oneOf(
                        "effect",
                        toleration.getEffect(),
                        "",
                        Taint.NO_SCHEDULE,
                        Taint.PREFER_NO_SCHEDULE,
                        Taint.NO_EXECUTE),
                toleration.getTolerationSeconds() != null);
    }

    /** For a pod with these labels in this namespace. */
    static PodRules podRules(PodSpec spec, String namespace, Labels labels) {
        return hasRules(spec) ? new PlacementRules(namespace, labels).podRules(spec) : PodRules.NONE;
    }

    static boolean hasRules(PodSpec spec) {
        return spec.getAffinity() != null || !Fields.isEmpty(spec.getTopologySpreadConstraints());
    }

    private PodRules podRules(PodSpec spec) {
        var together = spec.getAffinity() == null ? null : spec.getAffinity().getPodAffinity();
        var apart = spec.getAffinity() == null ? null : spec.getAffinity().getPodAntiAffinity();

        List<AffinityTerm> affinity = List.of();
        List<AffinityTerm> antiAffinity = List.of();
        List<PodRules.Preference> preferred = new ArrayList<>();
        if (together != null) {
            affinity = Fields.each(
                    "affinity.podAffinity" + REQUIRED,
                    together.getRequiredDuringSchedulingIgnoredDuringExecution(),
                    this::term);
            preferred.addAll(Fields.each(
                    "affinity.podAffinity" + PREFERRED,
                    together.getPreferredDuringSchedulingIgnoredDuringExecution(),
                    term -> preference(term, 1)));
        }
        if (apart != null) {
            antiAffinity = Fields.each(
                    "affinity.podAntiAffinity" + REQUIRED,
                    apart.getRequiredDuringSchedulingIgnoredDuringExecution(),
                    this::term);
            preferred.addAll(Fields.each(
                    "affinity.podAntiAffinity" + PREFERRED,
                    apart.getPreferredDuringSchedulingIgnoredDuringExecution(),
                    term -> preference(term, -1)));
        }
        return new PodRules(
                affinity,
                antiAffinity,
                List.copyOf(preferred),
                Fields.each("topologySpreadConstraints", spec.getTopologySpreadConstraints(), this::spread));
    }

    private PodRules.Preference preference(WeightedPodAffinityTerm weighted, int sign) {
        PodAffinityTerm term = Fields.required("podAffinityTerm", weighted.getPodAffinityTerm());
        return new PodRules.Preference(
                sign * Fields.required("weight", weighted.getWeight()), Fields.in("podAffinityTerm", () -> term(term)));
    }

    private AffinityTerm term(PodAffinityTerm term) {
        Selector selector = Selectors.labelSelector("labelSelector", term.getLabelSelector());
        selector = merge(selector, term.getMatchLabelKeys(), Requirement.Operator.IN);
        selector = merge(selector, term.getMismatchLabelKeys(), Requirement.Operator.NOT_IN);
        boolean ownNamespace = Fields.isEmpty(term.getNamespaces()) && term.getNamespaceSelector() == null;
        return new AffinityTerm(
                selector,
                ownNamespace ? List.of(namespace) : List.copyOf(Fields.list(term.getNamespaces())),
                Selectors.labelSelector("namespaceSelector", term.getNamespaceSelector()),
                Fields.required("topologyKey", term.getTopologyKey()));
    }

    private SpreadConstraint spread(TopologySpreadConstraint constraint) {
        return new SpreadConstraint(
                Fields.required("topologyKey", constraint.getTopologyKey()),
                positive("maxSkew", Fields.required("maxSkew", constraint.getMaxSkew())),
                positive("minDomains", Objects.requireNonNullElse(constraint.getMinDomains(), 1)),
                merge(
                        Selectors.labelSelector("labelSelector", constraint.getLabelSelector()),
                        constraint.getMatchLabelKeys(),
                        Requirement.Operator.IN),
                Fields.oneOf("whenUnsatisfiable", constraint.getWhenUnsatisfiable(), "DoNotSchedule", "ScheduleAnyway")
                        .equals("DoNotSchedule"),
                !Fields.oneOf("nodeAffinityPolicy", constraint.getNodeAffinityPolicy(), "", "Honor", "Ignore")
                        .equals("Ignore"),
                Fields.oneOf("nodeTaintsPolicy", constraint.getNodeTaintsPolicy(), "", "Honor", "Ignore")
                        .equals("Honor"));
    }

    private static int positive(String field, int value) {
        if (value < 1) {
            throw new InputException("must be at least 1, not " + value).inField(field);
        }
        return value;
    }

    /** Adds the pod's own value for each key. Merging again what the API server has merged changes nothing. */
    private Selector merge(Selector selector, @Nullable List<String> keys, Requirement.Operator operator) {
        if (Fields.isEmpty(keys) || selector.equals(Selector.NOTHING)) {
            return selector;
        }
        List<Requirement> own = new ArrayList<>();
        for (String key : Fields.list(keys)) {
            String value = labels.get(key);
            if (value != null) {
                own.add(new Requirement(key, operator, List.of(value)));
            }
        }
        return selector.and(Selector.of(own));
    }
}
