package dev.stowage.snapshot.internal.workloads;

import static java.util.Objects.requireNonNullElseGet;

import dev.stowage.snapshot.internal.convert.CountOrPercent;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.Selectors;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec.Template;
import dev.stowage.snapshot.model.Selector;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ReplicationController;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetUpdateStrategy;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStrategy;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.RollingUpdateDaemonSet;
import io.fabric8.kubernetes.api.model.apps.RollingUpdateDeployment;
import io.fabric8.kubernetes.api.model.apps.RollingUpdateStatefulSetStrategy;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetUpdateStrategy;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Converts Kubernetes' own workloads, with the API server's defaults. */
public final class BuiltInWorkloads {
    private static final String TEMPLATE = "spec.template";
    private static final String ROLLING = "spec.updateStrategy.rollingUpdate";

    private BuiltInWorkloads() {}

    public static WorkloadSpec of(Deployment object) {
        var spec = Fields.required("spec", object.getSpec());
        var given = requireNonNullElseGet(spec.getStrategy(), DeploymentStrategy::new);
        var rolling = requireNonNullElseGet(given.getRollingUpdate(), RollingUpdateDeployment::new);
        UpdateStrategy strategy = isOther("spec.strategy.type", given.getType(), UpdateStrategy.Type.RECREATE)
                ? UpdateStrategy.of(UpdateStrategy.Type.RECREATE)
                : UpdateStrategy.rolling(
                        "spec.strategy.rollingUpdate",
                        rolling.getMaxSurge(),
                        UpdateStrategy.QUARTER,
                        rolling.getMaxUnavailable(),
                        UpdateStrategy.QUARTER);
        return plain(
                object,
                selector(spec.getSelector()),
                spec.getReplicas(),
                spec.getTemplate(),
                Fields.isTrue(spec.getPaused()) ? UpdateStrategy.of(UpdateStrategy.Type.PAUSED) : strategy);
    }

    public static WorkloadSpec of(ReplicaSet object) {
        var spec = Fields.required("spec", object.getSpec());
        return plain(
                object, selector(spec.getSelector()), spec.getReplicas(), spec.getTemplate(), UpdateStrategy.ON_DELETE);
    }

    public static WorkloadSpec of(ReplicationController object) {
        var spec = Fields.required("spec", object.getSpec());
        return plain(
                object,
                Selector.of(Metadata.labels(spec.getSelector())),
                spec.getReplicas(),
                spec.getTemplate(),
                UpdateStrategy.ON_DELETE);
    }

    public static WorkloadSpec of(DaemonSet object) {
        var spec = Fields.required("spec", object.getSpec());
        var given = requireNonNullElseGet(spec.getUpdateStrategy(), DaemonSetUpdateStrategy::new);
        var rolling = requireNonNullElseGet(given.getRollingUpdate(), RollingUpdateDaemonSet::new);
        UpdateStrategy strategy = isOther("spec.updateStrategy.type", given.getType(), UpdateStrategy.Type.ON_DELETE)
                ? UpdateStrategy.ON_DELETE
                : UpdateStrategy.rolling(
                        ROLLING,
                        rolling.getMaxSurge(),
                        CountOrPercent.ZERO,
                        rolling.getMaxUnavailable(),
                        CountOrPercent.ONE);
        return plain(object, selector(spec.getSelector()), null, spec.getTemplate(), strategy);
    }

    public static WorkloadSpec of(StatefulSet object) {
        var spec = Fields.required("spec", object.getSpec());
        var given = requireNonNullElseGet(spec.getUpdateStrategy(), StatefulSetUpdateStrategy::new);
        var rolling = requireNonNullElseGet(given.getRollingUpdate(), RollingUpdateStatefulSetStrategy::new);
        UpdateStrategy strategy = isOther("spec.updateStrategy.type", given.getType(), UpdateStrategy.Type.ON_DELETE)
                ? UpdateStrategy.ON_DELETE
                : UpdateStrategy.rolling(
                                ROLLING, null, CountOrPercent.ZERO, rolling.getMaxUnavailable(), CountOrPercent.ONE)
                        .keeping(ROLLING, rolling.getPartition(), !"Parallel".equals(spec.getPodManagementPolicy()));
        int first = Fields.count(
                        "spec.ordinals.start",
                        spec.getOrdinals() == null ? null : spec.getOrdinals().getStart())
                .orElse(0);
        Template template = Template.of(object, TEMPLATE, spec.getTemplate())
                .with(OptionalInt.of(first), spec.getVolumeClaimTemplates());
        return WorkloadSpec.of(
                object,
                selector(spec.getSelector()),
                Fields.count("spec.replicas", spec.getReplicas()),
                template,
                strategy,
                null);
    }

    /** Helm and Argo CD delete a hook's Job before they create it again. */
    public static WorkloadSpec of(Job object) {
        Map<String, String> annotations = Fields.map(Metadata.of(object).getAnnotations());
        boolean isHook = annotations.containsKey("helm.sh/hook") || annotations.containsKey("argocd.argoproj.io/hook");
        return job(object, Fields.required("spec", object.getSpec()), "spec", object.getStatus(), isHook);
    }

    public static WorkloadSpec of(CronJob object) {
        var spec = Fields.required("spec", object.getSpec());
        String field = "spec.jobTemplate.spec";
        WorkloadSpec oneRun = job(
                object,
                Fields.required(
                        field,
                        Fields.required("spec.jobTemplate", spec.getJobTemplate())
                                .getSpec()),
                field,
                null,
                true);
        return Fields.isTrue(spec.getSuspend()) ? oneRun.withReplicas(0) : oneRun;
    }

    private static WorkloadSpec job(
            HasMetadata object, JobSpec spec, String field, @Nullable JobStatus status, boolean runsAgain) {
        OptionalInt completions = Fields.count(field + ".completions", spec.getCompletions());
        int atOnce = Math.min(
                Fields.count(field + ".parallelism", spec.getParallelism()).orElse(1),
                completions.orElse(Integer.MAX_VALUE));
        return WorkloadSpec.of(
                object,
                Selectors.labelSelector(field + ".selector", spec.getSelector()),
                OptionalInt.of(Fields.isTrue(spec.getSuspend()) ? 0 : atOnce),
                Template.of(object, field + ".template", spec.getTemplate())
                        .with(
                                "Indexed".equals(spec.getCompletionMode()) ? OptionalInt.of(0) : OptionalInt.empty(),
                                null),
                UpdateStrategy.ON_DELETE,
                JobProgress.of(completions, status, runsAgain));
    }

    private static WorkloadSpec plain(
            HasMetadata object,
            Selector selector,
            @Nullable Integer replicas,
            @Nullable PodTemplateSpec template,
            UpdateStrategy strategy) {
        return WorkloadSpec.of(
                object,
                selector,
                Fields.count("spec.replicas", replicas),
                Template.of(object, TEMPLATE, template),
                strategy,
                null);
    }

    /** Whether a strategy's type is the one alternative to a rolling update. */
    private static boolean isOther(String field, @Nullable String type, UpdateStrategy.Type other) {
        return Fields.oneOf(field, type, "", UpdateStrategy.Type.ROLLING_UPDATE.toString(), other.toString())
                .equals(other.toString());
    }

    private static Selector selector(@Nullable LabelSelector selector) {
        return Selectors.labelSelector("spec.selector", selector);
    }
}
