package dev.stowage.snapshot.input;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.PodInfo;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells whether applying a manifest would replace a workload's pods. The API server fills in defaults, so two templates
 * cannot simply be compared: this compares all that scheduling reads, and the images, commands and environment.
 */
record TemplateChange(Admission admission, WorkloadSpec manifest) {
    /** Set on the templates of a dump that leaves out commands and environment values. */
    private static final String REDACTED = "stowage.dev/redacted";

    /** Without the workload's record, its pods stand in for it. Webhooks may have added to those, so less is compared. */
    boolean isAbsent(Optional<WorkloadSpec> record, List<PodInfo> pods) {
        PodInfo wanted = admission.admit(manifest.podOf(""));
        if (record.isEmpty()) {
            return pods.stream()
                    .allMatch(pod -> pod.shape()
                                    .requests()
                                    .equals(wanted.shape().requests())
                            && pod.shape().images().equals(wanted.shape().images())
                            && pod.shape()
                                    .nodeRules()
                                    .nodeSelector()
                                    .equals(wanted.shape().nodeRules().nodeSelector()));
        }
        PodInfo present = admission.admit(record.get().podOf(""));
        return present.shape().equals(wanted.shape())
                && present.volumes().equals(wanted.volumes())
                && present.claims().equals(wanted.claims())
                && ownLabels(present).equals(ownLabels(wanted))
                && (present.annotations().has(REDACTED)
                        || (programs(record.get()).equals(programs(manifest))
                                && present.annotations()
                                        .toMap()
                                        .entrySet()
                                        .containsAll(
                                                wanted.annotations().toMap().entrySet())));
    }

    /** The API server adds a Job's uid to its template's labels. */
    private static Labels ownLabels(PodInfo pod) {
        return pod.labels().retain(key -> !key.endsWith("controller-uid"));
    }

    private static List<List<Object>> programs(WorkloadSpec workload) {
        PodSpec spec = workload.template().getSpec();
        return Stream.concat(Fields.list(spec.getInitContainers()).stream(), Fields.list(spec.getContainers()).stream())
                .map(container -> List.<Object>of(
                        Fields.list(container.getCommand()),
                        Fields.list(container.getArgs()),
                        Fields.list(container.getEnv()).stream()
                                .map(variable -> variable.getName() + "=" + Fields.text(variable.getValue()))
                                .toList()))
                .toList();
    }
}
