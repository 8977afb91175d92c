package dev.stowage.controller.autoscaler;

import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.Eventually;
import dev.stowage.controller.provider.Machine;
import dev.stowage.controller.provider.NodeProvider;
import dev.stowage.controller.provider.TemplateNodeProvider;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.IntConsumer;

/** A provider that lets something happen in the middle of a scale-up. */
final class InterruptedProvider implements NodeProvider {
    private final NodeProvider provider;
    private final IntConsumer afterCreating;
    private int created;

    InterruptedProvider(NodeProvider provider, IntConsumer afterCreating) {
        this.provider = provider;
        this.afterCreating = afterCreating;
    }

    /** Runs an autoscaler, with a kubeconfig and a file of groups, that hangs after its third node until it is killed. */
    public static void main(String[] arguments) throws IOException {
        KubernetesClient client = ControlPlane.connect(Path.of(arguments[0]));
        List<Declaration> groups = Cluster.read(List.of(Path.of(arguments[1]))).declarations("NodeGroup");
        NodeProvider hanging = new InterruptedProvider(
                new TemplateNodeProvider(client, groups),
                created -> Eventually.pause(created < 3 ? Duration.ZERO : Duration.ofDays(1)));
        Autoscaler.builder(client, groups, hanging)
                .acting(AutoscalerIT.LEASE)
                .settings(Settings.defaults().withScanInterval(Duration.ofMillis(300)))
                .start();
        // If the test's own process dies, this one must not stay.
        System.in.readAllBytes();
        Runtime.getRuntime().halt(1);
    }

    @Override
    public List<Machine> machines() {
        return provider.machines();
    }

    @Override
    public Machine create(NodeGroup group, NodeTemplate template) {
        Machine machine = provider.create(group, template);
        afterCreating.accept(++created);
        return machine;
    }

    @Override
    public void delete(Machine machine) {
        provider.delete(machine);
    }
}
