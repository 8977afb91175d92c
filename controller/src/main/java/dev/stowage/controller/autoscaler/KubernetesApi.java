package dev.stowage.controller.autoscaler;

import dev.stowage.controller.internal.connection.Connections;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Taint;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The real {@link ApiServer}. */
record KubernetesApi(KubernetesClient client, Function<ObjectKey, Optional<String>> podUids, Duration scanInterval)
        implements ApiServer {
    private static final Logger LOG = LoggerFactory.getLogger(KubernetesApi.class);

    /** The Cluster Autoscaler's {@code --node-delete-delay-after-taint}. */
    private static final Duration DELAY_AFTER_TAINT = Duration.ofSeconds(5);

    private static final int LONGEST_MESSAGE = 1000;

    /** A machine that has not joined may have any name. One with a slash would ask for a subresource, which is forbidden. */
    @Override
    public Optional<Node> node(String name) {
        return name.contains("/")
                ? Optional.empty()
                : Optional.ofNullable(client.nodes().withName(name).get());
    }

    @Override
    public List<Pod> podsOn(String node) {
        return client.pods()
                .inAnyNamespace()
                .withField("spec.nodeName", node)
                .list()
                .getItems();
    }

    @Override
    public void taint(String node, Taint taint) {
        replaceTaint(
                node,
                taint.key(),
                List.of(new io.fabric8.kubernetes.api.model.Taint(taint.effect(), taint.key(), null, taint.value())));
    }

    @Override
    public void untaint(String node, String key) {
        replaceTaint(node, key, List.of());
    }

    /** Taints are one list, so the patch names the version that it was made for and cannot undo another writer's. */
    private void replaceTaint(String name, String key, List<io.fabric8.kubernetes.api.model.Taint> replacement) {
        node(name).ifPresent(node -> {
            var taints = Stream.concat(
                            Fields.list(node.getSpec().getTaints()).stream()
                                    .filter(taint -> !taint.getKey().equals(key)),
                            replacement.stream())
                    .toList();
            Object patch = Map.of(
                    "metadata",
                    Map.of("resourceVersion", node.getMetadata().getResourceVersion()),
                    "spec",
                    Map.of("taints", taints));
            client.nodes()
                    .withName(name)
                    .patch(
                            PatchContext.of(PatchType.JSON_MERGE),
                            client.getKubernetesSerialization().asJson(patch));
        });
    }

    @Override
    public void awaitScheduler() {
        try {
            Thread.sleep(Math.min(DELAY_AFTER_TAINT.toMillis(), scanInterval.toMillis()));
        } catch (InterruptedException stop) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean evict(Pod pod) {
        ObjectMeta metadata = pod.getMetadata();
        try {
            return client.pods()
                    .inNamespace(metadata.getNamespace())
                    .withName(metadata.getName())
                    .evict(new EvictionBuilder()
                            .withNewMetadata()
                            .withNamespace(metadata.getNamespace())
                            .withName(metadata.getName())
                            .endMetadata()
                            .withDeleteOptions(new DeleteOptionsBuilder()
                                    .withNewPreconditions()
                                    .withUid(metadata.getUid())
                                    .endPreconditions()
                                    .build())
                            .build());
        } catch (KubernetesClientException refusal) {
            if (refusal.getCode() == HttpURLConnection.HTTP_NOT_FOUND
                    || refusal.getCode() == HttpURLConnection.HTTP_CONFLICT) {
                return false;
            }
            throw refusal;
        }
    }

    @Override
    public void tell(ObjectKey pod, String reason, String message) {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        try {
            podUids.apply(pod)
                    .ifPresent(uid -> client.resource(new EventBuilder()
                                    .withNewMetadata()
                                    .withNamespace(pod.namespace())
                                    .withGenerateName(pod.name() + "-")
                                    .endMetadata()
                                    .withNewInvolvedObject()
                                    .withApiVersion("v1")
                                    .withKind("Pod")
                                    .withNamespace(pod.namespace())
                                    .withName(pod.name())
                                    .withUid(uid)
                                    .endInvolvedObject()
                                    .withNewSource()
                                    .withComponent("stowage")
                                    .endSource()
                                    .withType("Normal")
                                    .withReason(reason)
                                    .withMessage(message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)))
                                    .withFirstTimestamp(now)
                                    .withLastTimestamp(now)
                                    .withCount(1)
                                    .build())
                            .create());
        } catch (KubernetesClientException problem) {
            LOG.warn("cannot record an Event for {}: {}", pod, Connections.describe(problem));
        }
    }
}
