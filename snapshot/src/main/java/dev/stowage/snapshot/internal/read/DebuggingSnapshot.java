package dev.stowage.snapshot.internal.read;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The answer of the Cluster Autoscaler's {@code /snapshotz}: nodes with their pods, the pending pods that it found room
 * for, and a template node for each group. None of them states a kind.
 */
final class DebuggingSnapshot {
    static final String NODES = "NodeList";
    static final String PENDING = "UnscheduledPodsCanBeScheduled";
    static final ObjectType POD = new ObjectType("v1", "Pod");

    private static final String TEMPLATES = "TemplateNodes";
    private static final ObjectType NODE = new ObjectType("v1", "Node");
    private static final ObjectType NODE_GROUP = new ObjectType(Kinds.STOWAGE_VERSION, "NodeGroup");

    private final Dispatcher dispatcher;

    DebuggingSnapshot(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    static boolean matches(Mapping document) {
        return document.filter(Set.of(NODES, PENDING, TEMPLATES)::contains).size() > 0;
    }

    /** Delivers whatever the document still holds; its long lists have usually been cut out and streamed. */
    void deliver(Mapping document, Origin origin) {
        if (!document.text("Error").isEmpty()) {
            throw origin.refuse("the Cluster Autoscaler could not take this snapshot: " + document.text("Error"));
        }
        deliverNodes(document.get(NODES), origin);
        dispatcher.deliver(document.get(PENDING), POD, origin);
        Mapping templates = document.child(TEMPLATES);
        Map<String, Integer> uses = new HashMap<>();
        for (int i = 0; i < templates.size(); i++) {
            uses.merge(lastSegment(templates.key(i)), 1, Integer::sum);
        }
        for (int i = 0; i < templates.size(); i++) {
            String id = templates.key(i);
            String name = uses.getOrDefault(lastSegment(id), 0) == 1 ? lastSegment(id) : id;
            dispatcher.deliver(nodeGroup(name, entry(templates.value(i), origin)), NODE_GROUP, origin);
        }
    }

    /** Delivers an entry of the node list, or a list of them. */
    void deliverNodes(Object tree, Origin origin) {
        if (tree instanceof List<?> entries) {
            entries.forEach(entry -> deliverNodes(entry, origin));
        } else if (!Plain.isNull(tree)) {
            Mapping entry = entry(tree, origin);
            dispatcher.deliver(entry.get("Node"), NODE, origin);
            dispatcher.deliver(entry.get("Pods"), POD, origin);
        }
    }

    private static Mapping entry(Object tree, Origin origin) {
        if (tree instanceof Mapping entry && entry.get("Node") instanceof Mapping) {
            return entry;
        }
        throw origin.refuse("an entry of the debugging snapshot has no Node");
    }

    /** Some clouds identify a group by a URL. */
    private static String lastSegment(String id) {
        return id.substring(id.lastIndexOf('/') + 1);
    }

    private static Mapping nodeGroup(String name, Mapping entry) {
        Mapping node = entry.child("Node");
        Mapping labels = node.child("metadata").child("labels").filter(key -> !key.equals("kubernetes.io/hostname"));
        Mapping empty = new Mapping(entry.line());
        Mapping template = empty.with("metadata", empty.with("labels", labels))
                .with("spec", node.child("spec").filter("taints"::equals))
                .with(
                        "status",
                        node.child("status").filter(Set.of("allocatable", "capacity", "declaredFeatures")::contains));
        return empty.with("metadata", empty.with("name", name))
                .with("spec", empty.with("template", empty.with("node", template)));
    }
}
