package dev.stowage.estimator.groups;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.Requirement;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An offering before it belongs to a group.
 *
 * @param machine what the offerings of one instance type share
 * @param place the labels of the zone and capacity type, which replace the machine's
 */
record Listing(Blueprint machine, Labels place, Optional<BigDecimal> price) {
    @Nullable
    String label(String key) {
        String value = place.get(key);
        return value != null ? value : machine.spec().labels().get(key);
    }

    /** Whether a new node passes a pod's node selector, required node affinity and tolerations. */
    boolean admits(NodeRules rules) {
        NodeSelector affinity = rules.required();
        return rules.tolerates(machine.spec())
                && meets(rules.nodeSelector().requirements())
                && (affinity == null || affinity.terms().stream().anyMatch(this::meets));
    }

    private boolean meets(NodeSelector.Term term) {
        List<Requirement> onLabels = term.labels().requirements();
        return !(onLabels.isEmpty() && term.fields().isEmpty())
                && meets(onLabels)
                && term.fields().stream().allMatch(field -> field.accepts(Blueprint.NAME));
    }

    private boolean meets(List<Requirement> requirements) {
        for (Requirement requirement : requirements) {
            if (!requirement.accepts(label(requirement.key()))) {
                return false;
            }
        }
        return true;
    }

    Listing withPrice(Optional<BigDecimal> changed) {
        return new Listing(machine, place, changed);
    }
}
