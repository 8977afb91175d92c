package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.internal.kinds.Kinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Restates a debugging snapshot's template nodes as NodeGroups.
 *
 * <p>The snapshot has no DaemonSets, only the pods that each template runs. So that a new node pays for them, they
 * become DaemonSets that select a label which only those templates carry. Such a DaemonSet has the name of the pods'
 * owner and no {@code resourceVersion}, so the real one replaces it when a dump is read as well.
 */
final class TemplateNodes {
    private static final String TEMPLATE_LABEL = "stowage.dev/template";
    private static final Set<String> STATUS = Set.of("allocatable", "capacity", "declaredFeatures");

    private record Daemon(String name, Mapping pod, List<String> templates) {}

    private TemplateNodes() {}

    /** The NodeGroups and DaemonSets for entries of a {@code Node} and its {@code Pods}, by the cloud's group id. */
    static List<Mapping> toObjects(SortedMap<String, Mapping> templates) {
        Map<String, Long> uses = templates.keySet().stream()
                .collect(Collectors.groupingBy(TemplateNodes::lastSegment, Collectors.counting()));
        List<Mapping> objects = new ArrayList<>();
        SortedMap<String, Daemon> daemons = new TreeMap<>();
        templates.forEach((id, entry) -> {
            String group = uses.getOrDefault(lastSegment(id), 0L) == 1 ? lastSegment(id) : id;
            // A group's name need not be a valid label value.
            String label = Integer.toString(objects.size() + 1);
            objects.add(nodeGroup(group, label, entry.child("Node")));
            for (Object element : entry.list("Pods")) {
                if (element instanceof Mapping pod) {
                    String name = ownerName(pod).orElse(pod.child("metadata").text("name") + "-" + label);
                    daemons.computeIfAbsent(
                                    pod.child("metadata").text("namespace") + "/" + name,
                                    key -> new Daemon(name, pod, new ArrayList<>()))
                            .templates()
                            .add(label);
                }
            }
        });
        daemons.forEach((key, daemon) -> objects.add(daemonSet(key, daemon)));
        return objects;
    }

    /** Some clouds identify a group by a URL. */
    private static String lastSegment(String id) {
        return id.substring(id.lastIndexOf('/') + 1);
    }

    private static Optional<String> ownerName(Mapping pod) {
        for (Object element : pod.child("metadata").list("ownerReferences")) {
            if (element instanceof Mapping owner && owner.text("kind").equals("DaemonSet")) {
                return Optional.of(owner.text("name"));
            }
        }
        return Optional.empty();
    }

    private static Mapping nodeGroup(String name, String label, Mapping node) {
        Mapping blank = new Mapping(node.line());
        Mapping labels = node.child("metadata")
                .child("labels")
                .filter(key -> !key.equals("kubernetes.io/hostname"))
                .with(TEMPLATE_LABEL, label);
        Mapping template = blank.with("metadata", blank.with("labels", labels))
                .with("spec", node.child("spec").filter("taints"::equals))
                .with("status", node.child("status").filter(STATUS::contains));
        return blank.with("apiVersion", Kinds.STOWAGE)
                .with("kind", "NodeGroup")
                .with("metadata", blank.with("name", name))
                .with("spec", blank.with("template", blank.with("node", template)));
    }

    private static Mapping daemonSet(String uid, Daemon daemon) {
        Mapping blank = new Mapping(daemon.pod().line());
        Mapping metadata = daemon.pod().child("metadata");
        Mapping onTemplates =
                blank.with("key", TEMPLATE_LABEL).with("operator", "In").with("values", daemon.templates());
        Mapping terms = blank.with("nodeSelectorTerms", List.of(blank.with("matchExpressions", List.of(onTemplates))));
        Mapping nodeAffinity = blank.with("requiredDuringSchedulingIgnoredDuringExecution", terms);
        // The template runs the pod whatever its taints and labels are, as it does a static pod.
        Mapping spec = daemon.pod()
                .child("spec")
                .filter(key -> !key.equals("nodeName") && !key.equals("nodeSelector"))
                .with("tolerations", List.of(blank.with("operator", "Exists")))
                .with("affinity", daemon.pod().child("spec").child("affinity").with("nodeAffinity", nodeAffinity));
        Mapping template =
                blank.with("metadata", metadata.filter("labels"::equals)).with("spec", spec);
        return blank.with("apiVersion", "apps/v1")
                .with("kind", "DaemonSet")
                .with(
                        "metadata",
                        metadata.filter("namespace"::equals)
                                .with("name", daemon.name())
                                .with("uid", uid))
                .with("spec", blank.with("template", template));
    }
}
