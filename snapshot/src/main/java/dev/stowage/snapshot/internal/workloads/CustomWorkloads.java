package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.convert.CountOrPercent;
import dev.stowage.snapshot.internal.convert.CustomFields;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Selectors;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec.Template;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.Selector;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/** Converts the workloads of Argo Rollouts, OpenShift and OpenKruise. Their pauses for a person or an analysis are taken to end. */
public final class CustomWorkloads {
    private static final String ROLLING = "spec.updateStrategy.rollingUpdate";

    private CustomWorkloads() {}

    /** A canary behind a traffic router keeps all its stable pods to the end, unless it scales them with the traffic. */
    public static WorkloadSpec argoRollout(GenericKubernetesResource object) {
        CustomFields fields = new CustomFields(object);
        boolean keepsOld = fields.at("spec.strategy.blueGreen") != null
                || (fields.at("spec.strategy.canary.trafficRouting") != null
                        && !isTrue(fields, "spec.strategy.canary.dynamicStableScale"));
        UpdateStrategy strategy = keepsOld
                ? UpdateStrategy.of(UpdateStrategy.Type.BLUE_GREEN)
                : rolling(fields, "spec.strategy.canary", UpdateStrategy.QUARTER, UpdateStrategy.QUARTER);
        return of(fields, selector(fields), OptionalInt.empty(), strategy, "spec.paused");
    }

    public static WorkloadSpec deploymentConfig(GenericKubernetesResource object) {
        CustomFields fields = new CustomFields(object);
        Map<String, String> labels = new HashMap<>();
        if (fields.at("spec.selector") instanceof Map<?, ?> selector) {
            selector.forEach((key, value) -> labels.put(String.valueOf(key), String.valueOf(value)));
        }
        UpdateStrategy strategy = "Recreate".equals(fields.at("spec.strategy.type"))
                ? UpdateStrategy.of(UpdateStrategy.Type.RECREATE)
                : rolling(fields, "spec.strategy.rollingParams", UpdateStrategy.QUARTER, UpdateStrategy.QUARTER);
        return of(fields, Selector.of(Labels.of(labels)), OptionalInt.empty(), strategy, "spec.paused");
    }

    public static WorkloadSpec cloneSet(GenericKubernetesResource object) {
        CustomFields fields = new CustomFields(object);
        UpdateStrategy strategy =
                rolling(fields, "spec.updateStrategy", CountOrPercent.ZERO, CountOrPercent.percent(20));
        return of(fields, selector(fields), OptionalInt.empty(), strategy, "spec.updateStrategy.paused");
    }

    public static WorkloadSpec statefulSet(GenericKubernetesResource object) {
        CustomFields fields = new CustomFields(object);
        int first = Fields.count("spec.ordinals.start", fields.get("spec.ordinals.start", Integer.class))
                .orElse(0);
        return of(fields, selector(fields), OptionalInt.of(first), oneByOne(fields), ROLLING + ".paused");
    }

    public static WorkloadSpec daemonSet(GenericKubernetesResource object) {
        CustomFields fields = new CustomFields(object);
        return of(fields, selector(fields), OptionalInt.empty(), oneByOne(fields), ROLLING + ".paused");
    }

    private static UpdateStrategy oneByOne(CustomFields fields) {
        return "OnDelete".equals(fields.at("spec.updateStrategy.type"))
                ? UpdateStrategy.ON_DELETE
                : rolling(fields, ROLLING, CountOrPercent.ZERO, CountOrPercent.ONE);
    }

    private static UpdateStrategy rolling(
            CustomFields fields, String path, CountOrPercent surge, CountOrPercent unavailable) {
        return UpdateStrategy.rolling(
                        path, fields.at(path + ".maxSurge"), surge, fields.at(path + ".maxUnavailable"), unavailable)
                .keeping(path, fields.at(path + ".partition"), false);
    }

    private static WorkloadSpec of(
            CustomFields fields,
            Selector selector,
            OptionalInt firstOrdinal,
            UpdateStrategy strategy,
            String pausedField) {
        return WorkloadSpec.of(
                fields.object(),
                selector,
                Fields.count("spec.replicas", fields.get("spec.replicas", Integer.class)),
                Template.of(fields.object(), "spec.template", fields.get("spec.template", PodTemplateSpec.class))
                        .with(firstOrdinal, fields.list("spec.volumeClaimTemplates", PersistentVolumeClaim.class)),
                isTrue(fields, pausedField) ? UpdateStrategy.of(UpdateStrategy.Type.PAUSED) : strategy,
                null);
    }

    private static Selector selector(CustomFields fields) {
        return Selectors.labelSelector("spec.selector", fields.get("spec.selector", LabelSelector.class));
    }

    private static boolean isTrue(CustomFields fields, String path) {
        return Fields.isTrue(fields.get(path, Boolean.class));
    }
}
