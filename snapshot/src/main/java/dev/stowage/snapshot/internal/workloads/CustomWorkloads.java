package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.convert.CountOrPercent;
import dev.stowage.snapshot.internal.convert.Selectors;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec.Template;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.Selector;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Converts the workloads of Argo Rollouts, OpenShift and OpenKruise. Their pauses for a person or an analysis are taken to end. */
public final class CustomWorkloads {

    private CustomWorkloads() {}

    /** A canary behind a traffic router keeps all its stable pods to the end, unless it scales them with the traffic. */
    public static WorkloadSpec argoRollout(GenericKubernetesResource object) {
        StrictFields spec = StrictFields.specOf(object);
        StrictFields canary = spec.child("strategy").child("canary");
        boolean keepsOld = spec.child("strategy").has("blueGreen")
                || (canary.has("trafficRouting") && !canary.isTrue("dynamicStableScale"));
        UpdateStrategy strategy = keepsOld
                ? UpdateStrategy.of(UpdateStrategy.Type.BLUE_GREEN)
                : rolling(canary, UpdateStrategy.QUARTER, UpdateStrategy.QUARTER);
        return of(object, selector(spec), OptionalInt.empty(), unlessPaused(spec, strategy));
    }

    public static WorkloadSpec deploymentConfig(GenericKubernetesResource object) {
        StrictFields spec = StrictFields.specOf(object);
        StrictFields given = spec.child("strategy");
        UpdateStrategy strategy = given.text("type").equals("Recreate")
                ? UpdateStrategy.of(UpdateStrategy.Type.RECREATE)
                : rolling(given.child("rollingParams"), UpdateStrategy.QUARTER, UpdateStrategy.QUARTER);
        Selector selector = Selector.of(Labels.of(spec.entries("selector", Object::toString)));
        return of(object, selector, OptionalInt.empty(), unlessPaused(spec, strategy));
    }

    public static WorkloadSpec cloneSet(GenericKubernetesResource object) {
        StrictFields spec = StrictFields.specOf(object);
        StrictFields given = spec.child("updateStrategy");
        UpdateStrategy strategy = rolling(given, CountOrPercent.ZERO, CountOrPercent.percent(20));
        return of(object, selector(spec), OptionalInt.empty(), unlessPaused(given, strategy));
    }

    public static WorkloadSpec statefulSet(GenericKubernetesResource object) {
        StrictFields spec = StrictFields.specOf(object);
        int first = spec.child("ordinals").count("start").orElse(0);
        return of(object, selector(spec), OptionalInt.of(first), oneByOne(spec.child("updateStrategy")));
    }

    public static WorkloadSpec daemonSet(GenericKubernetesResource object) {
        StrictFields spec = StrictFields.specOf(object);
        return of(object, selector(spec), OptionalInt.empty(), oneByOne(spec.child("updateStrategy")));
    }

    private static UpdateStrategy oneByOne(StrictFields given) {
        StrictFields rolling = given.child("rollingUpdate");
        return given.text("type").equals("OnDelete")
                ? UpdateStrategy.ON_DELETE
                : unlessPaused(rolling, rolling(rolling, CountOrPercent.ZERO, CountOrPercent.ONE));
    }

    private static UpdateStrategy rolling(StrictFields given, CountOrPercent surge, CountOrPercent unavailable) {
        return UpdateStrategy.rolling(
                        given.path(), valueOf(given, "maxSurge"), surge, valueOf(given, "maxUnavailable"), unavailable)
                .keeping(given.path(), valueOf(given, "partition"), false);
    }

    private static @Nullable Object valueOf(StrictFields given, String name) {
        return given.get(name, value -> value).orElse(null);
    }

    private static UpdateStrategy unlessPaused(StrictFields given, UpdateStrategy strategy) {
        return given.isTrue("paused") ? UpdateStrategy.of(UpdateStrategy.Type.PAUSED) : strategy;
    }

    private static WorkloadSpec of(
            GenericKubernetesResource object, Selector selector, OptionalInt firstOrdinal, UpdateStrategy strategy) {
        StrictFields spec = StrictFields.specOf(object);
        List<PersistentVolumeClaim> claims = spec.children("volumeClaimTemplates").stream()
                .map(claim -> claim.convert(PersistentVolumeClaim.class, bound -> bound))
                .toList();
        Template template = Template.of(
                object,
                "spec.template",
                spec.bound("template", PodTemplateSpec.class).orElse(null));
        return WorkloadSpec.of(
                object,
                selector,
                spec.integer("replicas", 0, Integer.MAX_VALUE),
                template.with(firstOrdinal, claims),
                strategy,
                null);
    }

    private static Selector selector(StrictFields spec) {
        return Selectors.labelSelector(
                "spec.selector", spec.bound("selector", LabelSelector.class).orElse(null));
    }
}
