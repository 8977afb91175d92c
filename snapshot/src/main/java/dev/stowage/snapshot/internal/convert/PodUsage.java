package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Resources;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.Map;

/** Reads a PodMetrics object. */
public final class PodUsage {
    private PodUsage() {}

    /** What its containers use together. */
    public static Resources of(GenericKubernetesResource metrics) {
        Resources sum = Resources.NONE;
        for (StrictFields container :
                StrictFields.open(metrics.getAdditionalProperties()).children("containers")) {
            Map<String, Quantity> usage = container.entries("usage", amount -> Quantity.parse(amount.toString()));
            try {
                sum = sum.plus(Resources.of(usage));
            } catch (ArithmeticException overflow) {
                throw new InputException("an amount is too large to count").inField("containers");
            }
        }
        return sum;
    }
}
