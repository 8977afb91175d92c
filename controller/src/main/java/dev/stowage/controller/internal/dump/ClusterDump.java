package dev.stowage.controller.internal.dump;

import dev.stowage.controller.internal.ApiKinds;
import dev.stowage.controller.internal.connection.Connections;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.vavr.collection.Vector;
import java.io.IOException;
import java.io.Writer;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Saves every object that the engine reads as one JSON {@code List}, an object on each line. It only lists, a page at a time,
 * and saves only the {@link KeptFields}. Immutable; as safe for several threads as its client.
 */
public final class ClusterDump {
    /**
     * What was saved.
     *
     * @param objects how many of each kind, for the kinds that have any
     */
    public record Summary(io.vavr.collection.SortedMap<String, Integer> objects, Vector<String> warnings) {}

    private final KubernetesClient client;
    private final long pageSize;

    public ClusterDump(KubernetesClient client) {
        this(client, ApiKinds.PAGE);
    }

    ClusterDump(KubernetesClient client, long pageSize) {
        this.client = client;
        this.pageSize = pageSize;
    }

    /**
     * Writes the dump, and leaves the writer open.
     *
     * @throws InputException if a kind cannot be listed. What was written by then is not valid JSON, so nothing takes it for a whole cluster.
     */
    public Summary writeTo(Writer out) throws IOException {
        boolean hasDevices = ask("reach", () -> ApiKinds.servesDevices(client));
        Map<String, Integer> counts = new HashMap<>();
        out.write("{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[");
        for (Class<? extends HasMetadata> kind :
                Vector.ofAll(ApiKinds.CORE).appendAll(hasDevices ? ApiKinds.DEVICES : List.of())) {
            String token = "";
            do {
                String from = token;
                JsonNode page = ask("list " + HasMetadata.getPlural(kind) + " at", () -> page(kind, from));
                for (JsonNode item : page.path("items")) {
                    out.write(counts.isEmpty() ? "\n" : ",\n");
                    out.write(shareable(kind, (ObjectNode) item).toString());
                    counts.merge(HasMetadata.getKind(kind), 1, Integer::sum);
                }
                token = page.at("/metadata/continue").asString("");
            } while (!token.isEmpty());
        }
        out.write("\n]}\n");
        return new Summary(
                io.vavr.collection.TreeMap.ofAll(counts),
                hasDevices
                        ? Vector.empty()
                        : Vector.of(
                                "the cluster has no resource.k8s.io/v1, so the dump has no devices or resource claims"));
    }

    private static ObjectNode shareable(Class<?> kind, ObjectNode item) {
        ObjectNode object = item.objectNode()
                .put("apiVersion", HasMetadata.getApiVersion(kind))
                .put("kind", HasMetadata.getKind(kind));
        object.setAll(item);
        return KeptFields.of(object);
    }

    /** As a tree, not as fabric8's model, so that the fields of a newer Kubernetes stay as they are. */
    private JsonNode page(Class<?> kind, String token) {
        String version = HasMetadata.getApiVersion(kind);
        String path = (version.contains("/") ? "/apis/" : "/api/") + version + "/" + HasMetadata.getPlural(kind);
        try {
            String body = client.raw(
                    path + "?limit=" + pageSize
                            + (token.isEmpty() ? "" : "&continue=" + URLEncoder.encode(token, StandardCharsets.UTF_8)),
                    "GET",
                    null);
            return JsonMapper.shared().readTree(body);
        } catch (KubernetesClientException refusal) {
            // When a long list outlives its version, the server offers a token that goes on from the same name.
            var status = refusal.getStatus();
            String fresh = status == null || status.getMetadata() == null
                    ? ""
                    : Fields.text(status.getMetadata().getContinue());
            if (refusal.getCode() == HttpURLConnection.HTTP_GONE && !fresh.isEmpty() && !fresh.equals(token)) {
                return page(kind, fresh);
            }
            throw refusal;
        }
    }

    private <T> T ask(String action, Supplier<T> request) {
        try {
            return request.get();
        } catch (KubernetesClientException | tools.jackson.core.JacksonException problem) {
            throw new InputException(
                    "cannot " + action + " " + client.getMasterUrl() + ": " + Connections.describe(problem));
        }
    }
}
