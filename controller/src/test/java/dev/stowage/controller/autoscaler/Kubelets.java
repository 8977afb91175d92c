package dev.stowage.controller.autoscaler;

import dev.stowage.controller.Eventually;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Stands in for every node's kubelet: it marks bound pods Ready, and finishes deletions. */
public final class Kubelets implements AutoCloseable {
    private final KubernetesClient client;
    private final Thread thread = new Thread(this::run, "kubelets");
    private volatile Consumer<List<Pod>> observer = pods -> {};
    private volatile boolean closed;

    public Kubelets(KubernetesClient client) {
        this.client = client;
        thread.start();
    }

    /** No pod becomes Ready between two calls of the observer but by this class, so it misses no dip in their number. */
    public void observe(Consumer<List<Pod>> chosen) {
        observer = chosen;
    }

    /** How many pods of an app are ready. */
    static long ready(String app, List<Pod> pods) {
        return pods.stream()
                .filter(pod -> app.equals(pod.getMetadata().getLabels().get("app")) && isReady(pod))
                .count();
    }

    public static boolean isReady(Pod pod) {
        return pod.getMetadata().getDeletionTimestamp() == null
                && pod.getStatus().getConditions().stream()
                        .anyMatch(condition -> condition.getType().equals("Ready")
                                && condition.getStatus().equals("True"));
    }

    private void run() {
        while (!closed) {
            try {
                List<Pod> pods = client.pods().inAnyNamespace().list().getItems();
                observer.accept(pods);
                pods.stream().filter(pod -> pod.getSpec().getNodeName() != null).forEach(this::tend);
            } catch (KubernetesClientException conflictOrOutage) {
                // The next round tries again.
            }
            Eventually.pause(Duration.ofMillis(300));
        }
    }

    private void tend(Pod pod) {
        if (pod.getMetadata().getDeletionTimestamp() != null) {
            client.resource(pod).withGracePeriod(0).delete();
        } else if (!isReady(pod)) {
            client.resource(pod.edit()
                            .editStatus()
                            .withPhase("Running")
                            .addNewCondition()
                            .withType("Ready")
                            .withStatus("True")
                            .endCondition()
                            .endStatus()
                            .build())
                    .updateStatus();
        }
    }

    @Override
    public void close() throws InterruptedException {
        closed = true;
        thread.join();
    }
}
