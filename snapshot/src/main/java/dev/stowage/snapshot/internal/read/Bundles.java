package dev.stowage.snapshot.internal.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamContext;

/** What the reader knows of folders that tools collect, such as a support bundle or an OpenShift must-gather. */
final class Bundles {
    /** How much of a file, past its leading comments, is searched for a sign of an object. */
    static final int SEARCHED_BYTES = 256 << 10;

    private static final Set<String> OBJECT_KEYS =
            Set.of("apiVersion", "kind", "metadata", DebuggingSnapshot.NODES, DebuggingSnapshot.PENDING);
    private static final Pattern OBJECT_KEY_IN_TEXT =
            Pattern.compile("(?m)(\\bapiVersion|^[-{ ]{0,2}[\"']?(kind|metadata))[\"']?[ \\t]*:");
    private static final Pattern COLLECTED =
            Pattern.compile("(?:^|[/\\\\])cluster-resources[/\\\\]([a-z-]+)(?:[/\\\\][^/\\\\]+)?\\.json$");
    private static final Map<String, ObjectType> COLLECTED_TYPES = Map.ofEntries(
            collected("namespaces", "v1", "Namespace"),
            collected("nodes", "v1", "Node"),
            collected("pods", "v1", "Pod"),
            collected("services", "v1", "Service"),
            collected("limitranges", "v1", "LimitRange"),
            collected("resource-quota", "v1", "ResourceQuota"),
            collected("pvs", "v1", "PersistentVolume"),
            collected("pvcs", "v1", "PersistentVolumeClaim"),
            collected("deployments", "apps/v1", "Deployment"),
            collected("replicasets", "apps/v1", "ReplicaSet"),
            collected("statefulsets", "apps/v1", "StatefulSet"),
            collected("daemonsets", "apps/v1", "DaemonSet"),
            collected("jobs", "batch/v1", "Job"),
            collected("cronjobs", "batch/v1", "CronJob"),
            collected("pod-disruption-budgets", "policy/v1", "PodDisruptionBudget"),
            collected("priorityclasses", "scheduling.k8s.io/v1", "PriorityClass"),
            collected("storage-classes", "storage.k8s.io/v1", "StorageClass"),
            collected("volumeattachments", "storage.k8s.io/v1", "VolumeAttachment"));

    private Bundles() {}

    private static Map.Entry<String, ObjectType> collected(String name, String apiVersion, String kind) {
        return Map.entry(name, new ObjectType(apiVersion, kind));
    }

    /**
     * Whether the start of a text has a key that marks a Kubernetes object. A broken object still has one, so it is
     * refused rather than passed over. In JSON only the outermost objects count, since reports mention kinds too.
     */
    static boolean resemblesObject(byte[] start, boolean json) {
        if (json) {
            try (JsonParser tokens = JsonTrees.tokens(start)) {
                return hasOutermostObjectKey(tokens);
            } catch (JacksonException broken) {
                return resemblesObject(start, false);
            }
        }
        // Without its zeros, UTF-16 that lacks its mark shows its keys, and is refused for what it is.
        return OBJECT_KEY_IN_TEXT
                .matcher(new String(start, ISO_8859_1).replace("\0", ""))
                .find();
    }

    private static boolean hasOutermostObjectKey(JsonParser tokens) {
        for (JsonToken token = tokens.nextToken(); token != null; token = tokens.nextToken()) {
            if (token == JsonToken.PROPERTY_NAME && OBJECT_KEYS.contains(tokens.currentName())) {
                TokenStreamContext around = tokens.streamReadContext().getParent();
                if (around.inRoot() || (around.inArray() && around.getParent().inRoot())) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * The type that a file's place in a support bundle gives its objects. Older collectors write no kind, and only the
     * path, such as {@code cluster-resources/pods/shop.json}, tells it. What Stowage does not use is counted by its
     * folder's name.
     */
    static ObjectType typeImpliedBy(String file) {
        Matcher path = COLLECTED.matcher(file);
        return path.find()
                ? COLLECTED_TYPES.getOrDefault(path.group(1), new ObjectType("", path.group(1)))
                : ObjectType.UNKNOWN;
    }
}
