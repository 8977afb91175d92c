package dev.stowage.controller.internal.dump;

import dev.stowage.controller.internal.ApiReader;
import dev.stowage.controller.internal.Listings;
import dev.stowage.controller.internal.connection.Connections;
import dev.stowage.snapshot.ProgressListener;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Saves the {@link KeptFields} of every object that the engine reads as one JSON {@code List}, an object on each line. It only
 * lists, a page at a time. The last item records which kinds were listed and which could not be. Used once.
 */
public final class ClusterDump {
    private final KubernetesClient client;
    private final ApiReader reader;
    private final Consumer<String> notes;
    private final ProgressListener progress;
    private final Listings listings = new Listings();
    private final Map<String, Integer> counts = new TreeMap<>();

    /** The notes tell at once of each wait, and of each kind that is missing. */
    public ClusterDump(KubernetesClient client, Consumer<String> notes, ProgressListener progress) {
        this(client, notes, progress, ApiReader.PAGE);
    }

    ClusterDump(KubernetesClient client, Consumer<String> notes, ProgressListener progress, long pageSize) {
        this.progress = progress;
        this.client = client;
        this.notes = notes;
        reader = new ApiReader(client, pageSize, notes);
    }

    /**
     * Writes the dump, leaves the writer open, and returns how many objects of each kind there were.
     *
     * @throws InputException if the server fails, or lets nothing be listed. What was written by then is not valid JSON, so
     *     nothing takes it for a whole cluster.
     */
    public Map<String, Integer> writeTo(Writer out) throws IOException {
        out.write("{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[\n");
        try {
            Kinds.all().stream().filter(kind -> !kind.is(Kind.Trait.FILE_ONLY)).forEach(kind -> save(kind, out));
        } catch (UncheckedIOException problem) {
            throw problem.getCause();
        }
        if (listings.isEmpty()) {
            throw new InputException("cannot list anything at " + client.getMasterUrl() + ": "
                    + listings.missing().get("Pod"));
        }
        listings.missing()
                .forEach((kind, cause) ->
                        notes.accept("the dump has no " + kind + " objects, and records that: " + cause));
        out.write(JsonMapper.shared().writeValueAsString(listings.asRecord()) + "\n]}\n");
        return counts;
    }

    private void save(Kind<?> kind, Writer out) {
        String subject = "the kinds of " + kind.group();
        try {
            List<ApiReader.Served> served = reader.served(kind);
            for (ApiReader.Served each : served) {
                subject = each.toString();
                reader.list(each, "", object -> write(KeptFields.of(object), out));
                listings.listed(kind);
            }
            if (served.isEmpty() && kind.equals(Kinds.RESOURCE_SLICE)) {
                notes.accept("the cluster has no resource.k8s.io, so the dump has no devices or resource claims");
            }
        } catch (KubernetesClientException problem) {
            // An add-on's server, as for metrics, is often down while the cluster is well.
            boolean isAddOnDown = kind.is(Kind.Trait.OPTIONAL) && problem.getCode() >= HttpURLConnection.HTTP_NOT_FOUND;
            if (problem.getCode() != HttpURLConnection.HTTP_FORBIDDEN && !isAddOnDown) {
                throw new InputException("cannot list " + subject + " at " + client.getMasterUrl() + ": "
                        + Connections.describe(problem));
            }
            listings.missing(kind, Connections.describe(problem));
        }
    }

    private void write(JsonNode object, Writer out) {
        try {
            out.write(object + ",\n");
            String kind = object.path("kind").asString();
            progress.report("Listing " + kind + " objects", counts.merge(kind, 1, Integer::sum), 0);
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
