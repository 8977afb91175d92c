package dev.stowage.snapshot.internal.read;

import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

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
        Mapping byId = document.child(TEMPLATES);
        SortedMap<String, Mapping> templates = new TreeMap<>();
        for (int i = 0; i < byId.size(); i++) {
            templates.put(byId.key(i), entry(byId.value(i), origin));
        }
        dispatcher.deliver(TemplateNodes.toObjects(templates), ObjectType.UNKNOWN, origin);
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
}
