package dev.stowage.snapshot.internal;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Small pieces of the sentences that explain an answer. */
public final class Phrases {
    private static final int SHOWN = 3;

    private Phrases() {}

    /** The first few distinct items in sorted order, such as {@code a, b, c and 4 more}. */
    public static String some(Stream<?> items) {
        return first(SHOWN, items.map(Object::toString).distinct().sorted().toList());
    }

    /** The first few items in the order given. */
    public static String list(List<?> items) {
        return first(SHOWN + 1, items);
    }

    private static String first(int most, List<?> items) {
        String shown = items.stream().limit(most).map(Object::toString).collect(Collectors.joining(", "));
        return items.size() > most ? shown + " and " + (items.size() - most) + " more" : shown;
    }

    /** Such as {@code 1 pod} or {@code 3 pods}. */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** A node's name, or {@code a new node} for one whose name Stowage made up. */
    public static String node(NodeInfo node) {
        return node.spec().planned() ? "a new node" : node.name();
    }

    /** A pod's name, or its DaemonSet's, which is what a person would have to change. */
    public static String pod(PodInfo pod) {
        return pod.isDaemon()
                ? "DaemonSet " + pod.namespace() + "/" + pod.workload().name()
                : pod.key().toString();
    }

    /** The values that the nodes have for a label. */
    public static String labelValues(List<NodeInfo> nodes, String key) {
        return some(nodes.stream().map(node -> {
            String value = node.labels().get(key);
            return value == null
                    ? "no " + key
                    : node.spec().planned() && key.equals(Labels.HOSTNAME) ? "a new " + key : key + "=" + value;
        }));
    }
}
