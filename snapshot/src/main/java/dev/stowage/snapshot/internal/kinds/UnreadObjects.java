package dev.stowage.snapshot.internal.kinds;

import dev.stowage.snapshot.input.UnevaluatedObject;
import dev.stowage.snapshot.internal.convert.CustomFields;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the objects that Stowage can skip without harm from those that may make pods in a way that it does not know. */
public final class UnreadObjects {
    private static final Set<String> CONTAINER_FIELDS =
            Set.of("containers", "container", "podTemplate", "podSpec", "image");
    private static final Set<String> COUNT_FIELDS = Set.of("replicas", "replicaCount", "instances");
    private static final Set<String> RESOURCE_FIELDS = Set.of("requests", "limits", "cpu", "memory");
    /** They name other manifests, which a controller in the cluster fetches and applies. */
    private static final Set<String> INSTALLERS = Set.of(
            "HelmRelease.helm.toolkit.fluxcd.io",
            "Kustomization.kustomize.toolkit.fluxcd.io",
            "Application.argoproj.io",
            "ApplicationSet.argoproj.io",
            "HelmChart.helm.cattle.io");
    /** The hooks that run when a chart is installed or upgraded. */
    private static final Pattern RELEASE_HOOK = Pattern.compile("(pre|post)-(install|upgrade)|crd-install");

    private UnreadObjects() {}

    /** Whether the group is one of Kubernetes' own, in which only the kinds of the table make pods. */
    public static boolean isBuiltIn(String group) {
        return !group.contains(".") || group.endsWith(".k8s.io");
    }

    /** Why a manifest that Stowage does not convert may make pods. A record's pods are in the dump. */
    public static Optional<UnevaluatedObject> doubtAbout(HasMetadata object) {
        String group = Kind.groupOf(Fields.text(object.getApiVersion()));
        if (isBuiltIn(group) || object.getMetadata() == null || Metadata.isRecord(object) || isIdleHook(object)) {
            return Optional.empty();
        }
        Map<String, Object> fields = object instanceof GenericKubernetesResource generic
                ? generic.getAdditionalProperties()
                : EntryConverter.treeOf(object);
        Optional<String> sign = INSTALLERS.contains(object.getKind() + "." + group)
                ? Optional.of("it installs manifests that are not in the input")
                : signIn(fields)
                        .or(() -> Optional.ofNullable(
                                Kinds.isWorkload(object.getKind())
                                                && Kinds.of(object).isPresent()
                                        ? "no template of its own"
                                        : null))
                        .map(field ->
                                "it has " + field + ", and Stowage does not know which pods its controller makes");
        ObjectMeta metadata = object.getMetadata();
        ObjectKey key = new ObjectKey(
                Fields.text(metadata.getNamespace()),
                Fields.text(metadata.getName(), Fields.text(metadata.getGenerateName())));
        return sign.map(reason -> new UnevaluatedObject(object.getKind(), key, reason));
    }

    private static Optional<String> signIn(@Nullable Object value) {
        if (value instanceof List<?> items) {
            return items.stream().flatMap(item -> signIn(item).stream()).min(Comparator.naturalOrder());
        } else if (value instanceof Map<?, ?> fields) {
            return fields.entrySet().stream()
                    .flatMap(field -> isSign(String.valueOf(field.getKey()), field.getValue())
                            ? Stream.of(String.valueOf(field.getKey()))
                            : signIn(field.getValue()).stream())
                    .min(Comparator.naturalOrder());
        }
        return Optional.empty();
    }

    /** Policies and roles also have {@code resources}, which there are the names of kinds. */
    private static boolean isSign(String field, @Nullable Object value) {
        if (field.equals("resources")) {
            return value instanceof Map<?, ?> amounts
                    && (amounts.isEmpty() || RESOURCE_FIELDS.stream().anyMatch(amounts::containsKey));
        }
        return value != null && (CONTAINER_FIELDS.contains(field) || COUNT_FIELDS.contains(field));
    }

    /** Whether a custom workload takes its template from another object, as an Argo Rollout with a {@code workloadRef} does. */
    static boolean lacksItsTemplate(Kind<?> kind, HasMetadata object) {
        return kind.is(Kind.Trait.WORKLOAD)
                && kind.is(Kind.Trait.OPTIONAL)
                && object instanceof GenericKubernetesResource custom
                && new CustomFields(custom).at("spec.workloadRef") != null;
    }

    /** Whether the object is the manifest of a Helm hook that only a test, a deletion or a rollback runs. */
    public static boolean isIdleHook(HasMetadata object) {
        String hooks = Metadata.isRecord(object)
                ? null
                : Fields.map(object.getMetadata().getAnnotations()).get("helm.sh/hook");
        return hooks != null && !RELEASE_HOOK.matcher(hooks).find();
    }
}
