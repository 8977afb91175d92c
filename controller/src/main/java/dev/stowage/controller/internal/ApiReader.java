package dev.stowage.controller.internal;

import dev.stowage.snapshot.internal.kinds.Kind;
import io.fabric8.kubernetes.api.Pluralize;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.KubernetesVersionPriority;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds out which kinds an API server has, and lists them as JSON trees, in which the fields of a newer Kubernetes stay as they
 * are. It waits for a server that is slow or busy. It remembers what the server has, so make one for each round of reading. For one thread.
 *
 * <p>Every failure is a {@link KubernetesClientException}, whose code is positive if the server answered.
 */
public final class ApiReader {
    /** How many objects to ask for at once. */
    public static final long PAGE = 500;

    private static final int TOO_MANY_REQUESTS = 429;
    private static final int ATTEMPTS = 3;
    private static final Duration AFTER_A_FAILURE = Duration.ofMillis(300);
    private static final Duration BETWEEN_NOTES = Duration.ofSeconds(5);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    /** A kind in the version that is used. */
    public record Served(String apiVersion, String kind, String plural) {
        public String group() {
            return Kind.groupOf(apiVersion);
        }

        /** Of its objects in one namespace or, for an empty one, in all. */
        public String path(String namespace) {
            return (group().isEmpty() ? "api/" : "apis/") + apiVersion
                    + (namespace.isEmpty() ? "" : "/namespaces/" + namespace) + "/" + plural;
        }

        /** As kubectl and RBAC name it. */
        @Override
        public String toString() {
            return plural + (group().isEmpty() ? "" : "." + group());
        }
    }

    private final KubernetesClient client;
    private final HttpClient http;
    private final long pageSize;
    private final Consumer<String> onWait;
    private final Map<String, JsonNode> discovery = new HashMap<>();

    /** The listener is told whenever the server keeps the reader waiting. */
    public ApiReader(KubernetesClient client, long pageSize, Consumer<String> onWait) {
        this.client = client;
        // The client's own retries are silent, few, and do not keep to Retry-After.
        RequestConfig once = new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                .withRequestRetryBackoffLimit(0)
                .build();
        http = client.getHttpClient().newBuilder().tag(once).build();
        this.pageSize = pageSize;
        this.onWait = onWait;
    }

    /** None if the server lacks the kind, and perhaps several for a family of kinds. */
    public List<Served> served(Kind<?> kind) {
        return kind.is(Kind.Trait.OPTIONAL)
                ? served(kind.group(), kind.name())
                : List.of(new Served(
                        kind.apiVersion(),
                        kind.name(),
                        Pluralize.toPlural(kind.name().toLowerCase(Locale.ROOT))));
    }

    /** Each in the newest version that has it. A name that starts with a star stands for all that end in the rest. */
    public List<Served> served(String group, String name) {
        List<String> versions = new ArrayList<>(discover("apis")
                .path("groups")
                .valueStream()
                .filter(entry -> entry.path("name").asString("").equals(group))
                .flatMap(entry -> entry.path("versions").valueStream())
                .map(version -> version.path("version").asString(""))
                .toList());
        Map<String, Served> found = new LinkedHashMap<>();
        for (String version : KubernetesVersionPriority.sortByPriority(versions, each -> each)) {
            for (JsonNode resource : discover("apis/" + group + "/" + version).path("resources")) {
                String kind = resource.path("kind").asString("");
                String plural = resource.path("name").asString("");
                if (!plural.contains("/")
                        && (name.startsWith("*") ? kind.endsWith(name.substring(1)) : kind.equals(name))) {
                    found.putIfAbsent(kind, new Served(group + "/" + version, kind, plural));
                }
            }
        }
        return List.copyOf(found.values());
    }

    private JsonNode discover(String path) {
        return discovery.computeIfAbsent(path, unused -> find(path).orElse(MissingNode.getInstance()));
    }

    /** Empty if there is nothing at the path. */
    public Optional<JsonNode> find(String path) {
        HttpResponse<String> response = ask(path);
        return response.code() == HttpURLConnection.HTTP_NOT_FOUND
                ? Optional.empty()
                : Optional.of(contentOf(response));
    }

    /** Hands over each object, with its kind and version stated, from one namespace or, for an empty one, from all. */
    public void list(Served kind, String namespace, Consumer<ObjectNode> reader) {
        String token = "";
        do {
            HttpResponse<String> response = ask(kind.path(namespace) + "?limit=" + pageSize
                    + (token.isEmpty() ? "" : "&continue=" + URLEncoder.encode(token, StandardCharsets.UTF_8)));
            // When a long list outlives its version, the server offers a token that goes on from the same name.
            String fresh = response.code() == HttpURLConnection.HTTP_GONE
                    ? treeOf(response).at("/metadata/continue").asString("")
                    : "";
            if (!fresh.isEmpty() && !fresh.equals(token)) {
                token = fresh;
                continue;
            }
            JsonNode page = contentOf(response);
            for (JsonNode item : page.path("items")) {
                ObjectNode object = JsonMapper.shared()
                        .createObjectNode()
                        .put("apiVersion", kind.apiVersion)
                        .put("kind", kind.kind);
                reader.accept(object.setAll((ObjectNode) item));
            }
            token = page.at("/metadata/continue").asString("");
        } while (!token.isEmpty());
    }

    private static JsonNode contentOf(HttpResponse<String> response) {
        JsonNode tree = treeOf(response);
        if (!response.isSuccessful()) {
            throw new KubernetesClientException(
                    tree.path("message").asString("HTTP status " + response.code()), response.code(), null);
        } else if (!tree.isObject()) {
            throw new KubernetesClientException("the answer is not JSON, so this may be no API server");
        }
        return tree;
    }

    private static JsonNode treeOf(HttpResponse<String> response) {
        try {
            return response.body() == null
                    ? MissingNode.getInstance()
                    : JsonMapper.shared().readTree(response.body());
        } catch (JacksonException notJson) {
            return MissingNode.getInstance();
        }
    }

    /** A server that is busy is asked again for minutes, and one that fails a few times. */
    private HttpResponse<String> ask(String path) {
        String subject = "/" + path.replaceFirst("\\?.*", "");
        HttpRequest request = http.newHttpRequestBuilder()
                .uri(client.getMasterUrl() + path)
                .timeout(client.getConfiguration().getRequestTimeout(), TimeUnit.MILLISECONDS)
                .build();
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        try {
            for (int failures = 0; ; ) {
                try {
                    HttpResponse<String> response = await(http.sendAsync(request, String.class), subject);
                    String advice = Objects.requireNonNullElse(response.header("Retry-After"), "");
                    Duration pause = Duration.ofSeconds(advice.matches("\\d{1,6}") ? Long.parseLong(advice) : 1);
                    boolean isBusy =
                            response.code() == TOO_MANY_REQUESTS || (!response.isSuccessful() && !advice.isEmpty());
                    if (isBusy && System.nanoTime() + pause.toNanos() - deadline < 0) {
                        onWait.accept(
                                "the server is busy; asking for " + subject + " again in " + pause.toSeconds() + "s");
                        Thread.sleep(pause.toMillis());
                        continue;
                    } else if (response.code() < HttpURLConnection.HTTP_INTERNAL_ERROR || ++failures == ATTEMPTS) {
                        return response;
                    }
                } catch (ExecutionException failure) {
                    if (++failures == ATTEMPTS) {
                        throw new KubernetesClientException("no answer", failure.getCause());
                    }
                }
                Thread.sleep(AFTER_A_FAILURE.toMillis());
            }
        } catch (InterruptedException stop) {
            Thread.currentThread().interrupt();
            throw new KubernetesClientException("interrupted", stop);
        }
    }

    private <T> T await(CompletableFuture<T> answer, String subject) throws InterruptedException, ExecutionException {
        for (Duration waited = BETWEEN_NOTES; ; waited = waited.plus(BETWEEN_NOTES)) {
            try {
                return answer.get(BETWEEN_NOTES.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException slow) {
                onWait.accept("still waiting for " + subject + " after " + waited.toSeconds() + "s");
            }
        }
    }
}
