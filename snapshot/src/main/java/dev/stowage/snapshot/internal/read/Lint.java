package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Points out likely slips in an object that a person wrote. For one object and one thread. */
final class Lint {
    /** For records: what they have that we do not know comes from a newer Kubernetes. */
    static final Lint NONE = new Lint(null);

    private static final int MAX_CHECKED_FIELDS = 100;
    private static final Set<String> BYTES = Set.of("memory", "ephemeral-storage", "storage", "sizeLimit");
    private static final Set<String> OFTEN_MISPLACED = Set.of(
            "affinity",
            "limits",
            "nodeAffinity",
            "nodeSelector",
            "podAffinity",
            "podAntiAffinity",
            "priorityClassName",
            "replicas",
            "requests",
            "resourceClaims",
            "resources",
            "tolerations",
            "topologySpreadConstraints",
            "volumes");

    /** More digits than this are a fraction of a byte that Kubernetes itself wrote, as it does for 1.1Gi. */
    private static final int MAX_MEGABYTE_DIGITS = 7;

    private final @Nullable Consumer<InputException> warnings;
    private int checkedFields;

    Lint(@Nullable Consumer<InputException> warnings) {
        this.warnings = warnings;
    }

    /** A field that resembles no known one passes in silence, since it may be a newer Kubernetes'. */
    void unknownField(String name, Shape owner, Supplier<String> path) {
        if (warnings == null || owner.is(GenericKubernetesResource.class) || ++checkedFields > MAX_CHECKED_FIELDS) {
            return;
        }
        String hint = OFTEN_MISPLACED.contains(name)
                ? "; check its indentation"
                : Suggestions.didYouMean(name, owner.properties().keySet());
        if (!hint.isEmpty()) {
            warnings.accept(new InputException("is not a field here and is ignored" + hint).inField(path.get()));
        }
    }

    void quantity(String resource, Quantity quantity, Supplier<String> path) {
        String amount = quantity.getAmount();
        if (warnings != null
                && quantity.getFormat().equals("m")
                && BYTES.contains(resource)
                && amount.length() <= MAX_MEGABYTE_DIGITS) {
            warnings.accept(new InputException('"' + amount + "m\" is " + amount
                            + " thousandths of a byte; did you mean " + amount + "Mi?")
                    .inField(path.get()));
        }
    }
}
