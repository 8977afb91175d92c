package dev.stowage.estimator.drain;

import dev.stowage.snapshot.input.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A cluster that a test of drains or upgrades builds up. */
public abstract class DrainFixture {
    protected final List<HasMetadata> objects = new ArrayList<>();

    protected final void given(HasMetadata... more) {
        objects.addAll(List.of(more));
    }

    protected final Cluster cluster() {
        return Cluster.of(objects);
    }

    public static PodDisruptionBudget budget(String name, String app, int maxUnavailable) {
        return new PodDisruptionBudgetBuilder()
                .withNewMetadata()
                .withName(name)
                .endMetadata()
                .withNewSpec()
                .withNewMaxUnavailable(maxUnavailable)
                .withNewSelector()
                .addToMatchLabels("app", app)
                .endSelector()
                .endSpec()
                .build();
    }

    protected static <T extends HasMetadata> T annotated(T object, String key, String value) {
        object.getMetadata().setAnnotations(Map.of(key, value));
        return object;
    }

    protected static <T extends HasMetadata> T bare(T object) {
        object.getMetadata().setOwnerReferences(List.of());
        return object;
    }

    /** Each as its reason and, if it has one, its pod's name. */
    protected static List<String> described(Iterable<Obstacle> blockers) {
        List<String> lines = new ArrayList<>();
        blockers.forEach(obstacle -> lines.add(
                obstacle.reason() + obstacle.pod().map(pod -> " " + pod.name()).orElse("")));
        return lines;
    }
}
