package dev.stowage.snapshot.internal.kinds;

import dev.stowage.snapshot.input.UnevaluatedObject;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.StrictFields;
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
    /** Signs of pods at any depth. */
    private static final Set<String> POD_FIELDS = Set.of(
            "containers",
            "container",
            "podTemplate",
            "podTemplateSpec",
            "podSpec",
            "image",
            "imageName",
            "replicas",
            "replicaCount",
            "instances",
            "numberOfInstances",
            "nodeSets",
            "predictor");

    /** What some operators call their replicas. Deeper than directly in the spec, these words mean other things. */
    private static final List<String> COUNT_FIELDS =
            List.of("clusterSize", "count", "members", "minReplicas", "nodes", "size");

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

    private static final Pattern ARGO_SYNC_HOOK = Pattern.compile("\\b(Pre|Post)?Sync\\b");

    private UnreadObjects() {}

    /** Why a manifest that Stowage does not convert may make pods. A record's pods are in the dump. */
    public static Optional<UnevaluatedObject> doubtAbout(HasMetadata object) {
        String group = Kind.groupOf(Fields.text(object.getApiVersion()));
        ObjectMeta metadata = object.getMetadata();
        if (BuiltInGroups.contains(group) || metadata == null || Metadata.isRecord(object) || isIdleHook(object)) {
            return Optional.empty();
        }
        ObjectKey key = new ObjectKey(
                Fields.text(metadata.getNamespace()),
                Fields.text(metadata.getName(), Fields.text(metadata.getGenerateName())));
        return whyItMayMakePods(object, group).map(reason -> new UnevaluatedObject(object.getKind(), key, reason));
    }

    private static Optional<String> whyItMayMakePods(HasMetadata object, String group) {
        if (INSTALLERS.contains(object.getKind() + "." + group)) {
            return Optional.of("it installs manifests that are not in the input");
        } else if (group.equals("kustomize.config.k8s.io")) {
            return Optional.of("it changes the manifests that it names; give the output of kustomize build instead");
        } else if (Kinds.of(object)
                .filter(kind -> lacksItsTemplate(kind, object))
                .isPresent()) {
            return Optional.of("it takes its pod template from another object, by workloadRef");
        }
        Map<String, Object> fields = object instanceof GenericKubernetesResource generic
                ? generic.getAdditionalProperties()
                : EntryConverter.treeOf(object);
        Map<?, ?> spec = fields.get("spec") instanceof Map<?, ?> mapping ? mapping : Map.of();
        return signIn(fields)
                .or(() -> COUNT_FIELDS.stream()
                        .filter(field -> spec.get(field) instanceof Number)
                        .findFirst())
                .map(field ->
                        "it has the field " + field + ", and Stowage does not know which pods its controller makes");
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
        return value != null && POD_FIELDS.contains(field);
    }

    /** Whether a custom workload takes its template from another object, as an Argo Rollout with a {@code workloadRef} does. */
    static boolean lacksItsTemplate(Kind<?> kind, HasMetadata object) {
        return kind.is(Kind.Trait.WORKLOAD)
                && kind.is(Kind.Trait.OPTIONAL)
                && object instanceof GenericKubernetesResource custom
                && StrictFields.specOf(custom).has("workloadRef");
    }

    /** Whether the object is the manifest of a Helm or Argo CD hook that only a test, a deletion, a failure or a rollback runs. */
    public static boolean isIdleHook(HasMetadata object) {
        if (Metadata.isRecord(object)) {
            return false;
        }
        Map<String, String> annotations = Fields.map(object.getMetadata().getAnnotations());
        String helm = annotations.get("helm.sh/hook");
        String argo = annotations.get("argocd.argoproj.io/hook");

        return argo == null
                ? helm != null && !RELEASE_HOOK.matcher(helm).find()
                : !ARGO_SYNC_HOOK.matcher(argo).find();
    }
}
