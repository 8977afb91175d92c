package dev.stowage.estimator.internal.karpenter;

import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.estimator.internal.machines.NodeSetup.Kubelet;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Requirement.Operator;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.model.Taint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A NodePool.
 *
 * @param requirements under the labels' stable names, with one for each of the template's labels
 * @param kubelet the settings that a pool of v1beta1 holds itself, and not in its node class
 * @param limits with CPU in thousandths
 * @param replicas present for a pool of a fixed size
 * @param halted why Karpenter launches nothing for this pool, if it does not
 */
public record NodePoolSpec(
        String name,
        List<Requirement> requirements,
        SortedMap<String, Integer> minValues,
        List<Taint> taints,
        List<Taint> startupTaints,
        NodeClassRef nodeClass,
        Kubelet kubelet,
        SortedMap<String, Long> limits,
        int weight,
        Optional<Integer> replicas,
        Disruption disruption,
        Optional<String> halted) {

    /** The object that holds the provider's part of a pool. Each part may be empty. */
    public record NodeClassRef(String group, String kind, String name) {
        /** Marks a pool that Stowage made up, and that no Karpenter runs. */
        public static final NodeClassRef NONE = new NodeClassRef("stowage.dev", "", "");
    }

    /** Refuses what is not valid, naming the object and field. */
    public static NodePoolSpec of(Declaration declaration) {
        return declaration.convert(object -> read(
                declaration.name(),
                StrictFields.open(object.getAdditionalProperties()),
                object.getMetadata().getDeletionTimestamp() != null));
    }

    /** A pool that asks only for this. */
    public static NodePoolSpec requiring(String name, List<Requirement> requirements, int weight) {
        return new NodePoolSpec(
                name,
                requirements,
                new TreeMap<>(),
                List.of(),
                List.of(),
                NodeClassRef.NONE,
                Kubelet.DEFAULT,
                new TreeMap<>(),
                weight,
                Optional.empty(),
                Disruption.of(StrictFields.open(null)),
                Optional.empty());
    }

    private static NodePoolSpec read(String name, StrictFields object, boolean deleting) {
        StrictFields spec = object.child("spec", "template", "limits", "weight", "disruption", "replicas");
        StrictFields template = spec.child("template", "metadata", "spec");
        StrictFields claim = template.child("spec", "requirements", "taints", "startupTaints", "nodeClassRef");
        SortedMap<String, Integer> minValues = new TreeMap<>();
        List<Requirement> requirements =
                new ArrayList<>(claim.list("requirements", term -> requirement(StrictFields.open(term), minValues))
                        .orElse(List.of()));
        template.child("metadata", "labels")
                .entries("labels", Object::toString)
                .forEach((key, value) -> requirements.add(Requirement.equal(NodeLabels.stable(key), value)));
        SortedMap<String, Long> limits = new TreeMap<>();
        spec.entries("limits", NodePoolSpec::quantity)
                .forEach((resource, most) ->
                        limits.put(resource, resource.equals(Resources.CPU) ? most.milliValue() : most.value()));
        StrictFields reference = claim.child("nodeClassRef");
        Optional<Integer> replicas = spec.count("replicas");
        return new NodePoolSpec(
                name,
                List.copyOf(requirements),
                minValues,
                taints(claim, "taints"),
                taints(claim, "startupTaints"),
                new NodeClassRef(
                        Fields.text(
                                reference.text("group"),
                                reference.text("apiVersion").replaceFirst("/.*", "")),
                        reference.text("kind"),
                        reference.text("name")),
                NodeClassSpec.kubelet(claim),
                limits,
                spec.count("weight").orElse(0),
                replicas,
                Disruption.of(spec.child("disruption", "consolidationPolicy", "consolidateAfter", "budgets")),
                halted(object.child("status"), replicas, deleting));
    }

    private static Optional<String> halted(StrictFields status, Optional<Integer> replicas, boolean deleting) {
        if (deleting) {
            return Optional.of("is being deleted");
        }
        if (hasCondition(status, "Ready", "False")) {
            return Optional.of("is not ready");
        }
        return replicas.map(count -> "has a fixed size of " + count);
    }

    static boolean hasCondition(StrictFields status, String type, String state) {
        return status.list("conditions", StrictFields::open).orElse(List.of()).stream()
                .anyMatch(condition -> condition.text("type").equals(type)
                        && condition.text("status").equalsIgnoreCase(state));
    }

    private static Requirement requirement(StrictFields term, SortedMap<String, Integer> minValues) {
        String key = NodeLabels.stable(Fields.required("key", term.text("key")));
        String operator = Fields.oneOf(
                "operator", term.text("operator"), "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte");
        List<String> values = term.list("values", Object::toString).orElse(List.of());
        term.count("minValues").ifPresent(least -> minValues.merge(key, least, Math::max));
        return switch (operator) {
            case "In" -> new Requirement(key, Operator.IN, Fields.required("values", values.isEmpty() ? null : values));
            case "NotIn" -> new Requirement(key, Operator.NOT_IN, values);
            case "Exists" -> new Requirement(key, Operator.EXISTS, List.of());
            case "DoesNotExist" -> new Requirement(key, Operator.DOES_NOT_EXIST, List.of());
            case "Gt" -> new Requirement(key, Operator.GT, bound(values, 0));
            case "Gte" -> new Requirement(key, Operator.GT, bound(values, -1));
            case "Lt" -> new Requirement(key, Operator.LT, bound(values, 0));
            default -> new Requirement(key, Operator.LT, bound(values, 1));
        };
    }

    private static List<String> bound(List<String> values, int shift) {
        if (values.size() != 1 || !values.get(0).matches("\\d{1,18}")) {
            throw new InputException("must be one whole number, not " + values).inField("values");
        }
        return List.of(Long.toString(Long.parseLong(values.get(0)) + shift));
    }

    static List<Taint> taints(StrictFields claim, String field) {
        return claim.list(field, value -> {
                    StrictFields taint = StrictFields.open(value);
                    return new Taint(
                            Fields.required("key", taint.text("key")),
                            taint.text("value"),
                            Fields.oneOf(
                                    "effect",
                                    taint.text("effect"),
                                    Taint.NO_SCHEDULE,
                                    Taint.PREFER_NO_SCHEDULE,
                                    Taint.NO_EXECUTE));
                })
                .orElse(List.of());
    }

    static Quantity quantity(Object value) {
        Quantity quantity = Quantity.parse(value.toString());
        if (quantity.signum() < 0 || quantity.units() > Long.MAX_VALUE / 1001) {
            throw new InputException('"' + value.toString() + "\" is out of range");
        }
        return quantity;
    }

    /** Why the pool never consolidates a node that runs pods or, if {@code empty}, one that runs none. */
    public Optional<String> whyNotConsolidated(boolean empty) {
        String subject = "NodePool " + name;
        if (replicas.isPresent()) {
            return Optional.of(subject + " has a fixed size");
        }
        if (disruption.consolidateAfter().isEmpty()) {
            return Optional.of(subject + " has a consolidateAfter of Never");
        }
        return disruption.onlyWhenEmpty() && !empty
                ? Optional.of(subject + " has a consolidationPolicy of WhenEmpty")
                : Optional.empty();
    }

    /** Whether a label's value, null for none, meets every requirement on the label. */
    public boolean allows(String key, @Nullable String value) {
        for (Requirement requirement : requirements) {
            if (requirement.key().equals(key) && !requirement.accepts(value)) {
                return false;
            }
        }
        return true;
    }

    /** The allowed values that the requirements list for a label, sorted. Empty if they list none. */
    public Optional<List<String>> listed(String key) {
        return requirements.stream()
                .filter(requirement -> requirement.key().equals(key) && requirement.operator() == Operator.IN)
                .findFirst()
                .map(first -> first.values().stream()
                        .filter(value -> allows(key, value))
                        .distinct()
                        .sorted()
                        .toList());
    }
}
