package dev.stowage.controller.accuracy;

import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.ReplicaSetBuilder;

/** Builds the ReplicaSet of an app whose pods need no kubelet to go. */
final class ReplicaSets {
    private ReplicaSets() {}

    static ReplicaSet of(String name, int count, Pods template) {
        return new ReplicaSetBuilder()
                .withNewMetadata()
                .withName(name)
                .endMetadata()
                .withNewSpec()
                .withReplicas(count)
                .withNewSelector()
                .addToMatchLabels("app", name)
                .endSelector()
                .withNewTemplate()
                .withNewMetadata()
                .addToLabels("app", name)
                .endMetadata()
                .withSpec(template.spec(spec -> spec.withTerminationGracePeriodSeconds(0L))
                        .build()
                        .getSpec())
                .endTemplate()
                .endSpec()
                .build();
    }
}
