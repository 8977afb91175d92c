package dev.stowage.controller.accuracy;

import static dev.stowage.controller.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.ControlPlane;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.ReplicaSetBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * The ReplicaSets of one test, whose pods need no kubelet to go. Their first pods have fixed names and places, so that
 * Stowage is asked the same question in every run.
 */
final class Apps {

    private final ControlPlane plane;
    private final List<ReplicaSet> absent = new ArrayList<>();
    private int replicas;

    Apps(ControlPlane plane) {
        this.plane = plane;
    }

    /** How many pods the ReplicaSets want in all. */
    int replicas() {
        return replicas;
    }

    void addPending(String name, int count, Pods template) {
        add(name, count, template, replica -> Optional.empty());
    }

    /** Creates the pods, each on the node that is given for its number. Their ReplicaSet comes with {@link #adopt}. */
    void add(String name, int count, Pods template, IntFunction<Optional<String>> nodeOf) {
        PodSpec spec = template.spec(changed -> changed.withTerminationGracePeriodSeconds(0L))
                .build()
                .getSpec();
        for (int replica = 0; replica < count; replica++) {
            plane.create(new PodBuilder()
                    .withNewMetadata()
                    .withName(String.format(Locale.ROOT, "%s-%02d", name, replica))
                    .addToLabels("app", name)
                    .endMetadata()
                    .withSpec(spec.edit()
                            .withNodeName(nodeOf.apply(replica).orElse(null))
                            .build())
                    .build());
        }
        absent.add(replicaSet(name, count, spec));
        replicas += count;
    }

    private static ReplicaSet replicaSet(String name, int count, PodSpec spec) {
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
                .withSpec(spec)
                .endTemplate()
                .endSpec()
                .build();
    }

    /** Creates the ReplicaSets of the pods that were added, and waits until they have adopted them. */
    void adopt() {
        absent.forEach(plane::create);
        absent.clear();
        eventually(() -> assertThat(plane.list(Pod.class))
                .hasSize(replicas)
                .allMatch(pod -> !pod.getMetadata().getOwnerReferences().isEmpty()));
    }

    /** Deletes the apps, with all budgets and nodes. */
    void emptyTheCluster() {
        plane.kubectl("delete", "replicasets,poddisruptionbudgets,nodes", "--all", "--wait=false");
        eventually(() -> {
            plane.admin().pods().inNamespace("default").withGracePeriod(0).delete();
            assertThat(plane.list(Pod.class)).isEmpty();
        });
        replicas = 0;
    }
}
