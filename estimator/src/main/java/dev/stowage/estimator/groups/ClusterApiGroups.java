package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.clusterapi.MachineGroup;
import dev.stowage.estimator.internal.clusterapi.MachineObject;
import dev.stowage.estimator.internal.clusterapi.TemplateFromZero;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes the groups of Cluster API and OpenShift as NodeGroup objects would, and finds their nodes. Used once. */
final class ClusterApiGroups {
    /**
     * One group.
     *
     * @param spec as a NodeGroup has it
     * @param launched the machines that are ordered and have no Node yet
     */
    record Found(
            String name,
            Declaration source,
            Map<String, Object> spec,
            List<NodeInfo> members,
            List<NodeSpec> launched) {
        /** With the fields that a NodeGroup of the same name states, such as a price, in place of its own. */
        Map<Object, Object> specUnder(Object declared) {
            Map<Object, Object> merged = new HashMap<>(spec);
            merged.putAll(StrictFields.mapping(declared));
            return merged;
        }
    }

    private static final String ON_NODE = "cluster.x-k8s.io/";

    private final Cluster cluster;
    private final List<NodeInfo> nodes;
    private final Consumer<String> warnings;
    private final IdentityHashMap<MachineObject, Declaration> sources = new IdentityHashMap<>();
    private final Map<String, List<NodeInfo>> members = new HashMap<>();

    ClusterApiGroups(Cluster cluster, Consumer<String> warnings) {
        this.cluster = cluster;
        this.warnings = warnings;
        nodes = cluster.state().nodes();
    }

    List<Found> find() {
        List<MachineObject> objects = new ArrayList<>();
        Stream.of("MachineDeployment", "MachineSet", "MachinePool", "Machine")
                .forEach(kind -> objects.addAll(read(kind)));
        List.copyOf(objects).stream()
                .map(object -> MachineGroup.infrastructureRef(object, "kind"))
                .filter(kind -> !kind.isEmpty())
                .distinct()
                .forEach(kind -> objects.addAll(read(kind)));
        List<MachineGroup> groups = MachineGroup.among(objects);
        groups.forEach(group -> members.put(group.name(), membersOf(group)));
        return ofThisCluster(groups).stream()
                .flatMap(group -> describeOrWarn(group).stream())
                .toList();
    }

    private List<MachineObject> read(String kind) {
        List<MachineObject> objects = new ArrayList<>();
        for (Declaration declaration : cluster.declarations(kind)) {
            MachineObject object = MachineObject.of(declaration.object());
            sources.put(object, declaration);
            objects.add(object);
        }
        return objects;
    }

    // Members

    private List<NodeInfo> membersOf(MachineGroup group) {
        Set<String> names = new HashSet<>(group.poolNodes());
        Set<String> marks = new HashSet<>();
        group.object().body().at("/spec/providerIDList").forEach(id -> marks.add(id.asString("")));
        for (MachineObject machine : group.machines()) {
            names.add(machine.nodeName());
            marks.addAll(marksOf(machine));
        }
        marks.remove("");
        return nodes.stream()
                .filter(node -> names.contains(node.name())
                        || marksOf(node.spec()).stream().anyMatch(marks::contains)
                        || (group.machines().isEmpty() && namesItsOwner(node.spec(), group)))
                .toList();
    }

    /** What a Machine and its Node have in common before the Machine names the Node. */
    private static List<String> marksOf(MachineObject machine) {
        return Stream.of(machine.text("/spec/providerID"), machine.name(), machine.namespace() + "/" + machine.name())
                .filter(mark -> !mark.isEmpty())
                .toList();
    }

    private static List<String> marksOf(NodeSpec node) {
        return List.of(
                node.providerId(),
                annotation(node, ON_NODE + "machine"),
                annotation(node, "machine.openshift.io/machine"));
    }

    /** For input without Machines. A controller names what it makes after itself, with five more characters. */
    private static boolean namesItsOwner(NodeSpec node, MachineGroup group) {
        MachineObject object = group.object();
        String child = Pattern.quote(object.name()) + "-[a-z0-9]{5}";
        if (!object.apiGroup().equals("cluster.x-k8s.io")) {
            return annotation(node, "machine.openshift.io/machine")
                    .matches(Pattern.quote(object.namespace()) + "/" + child);
        }
        String namespace = annotation(node, ON_NODE + "cluster-namespace");
        String owner = annotation(node, ON_NODE + "owner-name");
        boolean isDeployment = object.kind().equals("MachineDeployment");
        if (!namespace.isEmpty() && !namespace.equals(object.namespace())) {
            return false;
        } else if (owner.isEmpty()) {
            return annotation(node, ON_NODE + "machine").matches(child + (isDeployment ? "-[a-z0-9]{5}" : ""));
        }
        return isDeployment
                ? group.sets().contains(owner) || (group.sets().isEmpty() && owner.matches(child))
                : owner.equals(object.name());
    }

    private static String annotation(NodeSpec node, String key) {
        return Optional.ofNullable(node.annotations().get(key)).orElse("");
    }

    private List<NodeInfo> members(MachineGroup group) {
        return members.getOrDefault(group.name(), List.of());
    }

    /** A management cluster holds the groups of other clusters, whose machines would never take these pods. */
    private List<MachineGroup> ofThisCluster(List<MachineGroup> groups) {
        Set<String> own = Stream.concat(
                        groups.stream()
                                .filter(group -> !members(group).isEmpty())
                                .map(MachineGroup::cluster),
                        groups.isEmpty()
                                ? Stream.empty()
                                : nodes.stream()
                                        .map(node -> annotation(node.spec(), ON_NODE + "cluster-namespace") + "/"
                                                + annotation(node.spec(), ON_NODE + "cluster-name"))
                                        .filter(name -> !name.startsWith("/") && !name.endsWith("/")))
                .collect(Collectors.toSet());
        Set<String> others = groups.stream()
                .filter(group -> own.isEmpty() ? hasJoinedElsewhere(group) : !own.contains(group.cluster()))
                .map(MachineGroup::cluster)
                .collect(Collectors.toSet());
        others.stream()
                .sorted()
                .forEach(name -> warnings.accept(
                        "the groups of Cluster " + name + " are left out, since these are not its nodes"));
        return groups.stream()
                .filter(group -> !others.contains(group.cluster()))
                .toList();
    }

    private boolean hasJoinedElsewhere(MachineGroup group) {
        return !group.poolNodes().isEmpty()
                || group.lastingMachines().stream()
                        .anyMatch(machine -> !machine.nodeName().isEmpty());
    }

    // Descriptions

    /** A mistake in a manifest is an error. One in a cluster's object costs only that group, as it does in the Cluster Autoscaler. */
    private Optional<Found> describeOrWarn(MachineGroup group) {
        Declaration source = Optional.ofNullable(sources.get(group.object())).orElseThrow();
        try {
            return source.convert(unused -> describe(group, source));
        } catch (InputException problem) {
            if (!Metadata.isRecord(source.object())) {
                throw problem;
            }
            warnings.accept(problem.getMessage() + "; the group is left out");
            return Optional.empty();
        }
    }

    private Optional<Found> describe(MachineGroup group, Declaration source) {
        List<NodeInfo> joined = members(group);
        List<NodeSpec> launched = launched(group, joined);
        // Replicas that will never be nodes, or whose nodes cannot be told, still count towards the maximum.
        int unaccounted = Math.max(0, group.replicas() - joined.size() - launched.size());
        int maxSize = Math.max(0, group.maxSize() - unaccounted);
        Map<String, Object> spec =
                new HashMap<>(Map.of("minSize", Math.min(group.minSize(), maxSize), "maxSize", maxSize));
        if (joined.isEmpty()) {
            TemplateFromZero.of(group).ifPresent(template -> spec.put("template", template));
        }
        boolean isDeclared = cluster.declarations("NodeGroup").stream()
                .anyMatch(declared -> declared.name().equals(group.name()));
        if (joined.isEmpty() && !spec.containsKey("template") && !isDeclared) {
            warnings.accept(group.object() + " has no node to copy, and neither its annotations nor its infrastructure"
                    + " template state CPU and memory; the group is left out");
            return Optional.empty();
        }
        return Optional.of(new Found(group.name(), source, spec, joined, launched));
    }

    private List<NodeSpec> launched(MachineGroup group, List<NodeInfo> joined) {
        Set<String> marks =
                joined.stream().flatMap(node -> marksOf(node.spec()).stream()).collect(Collectors.toSet());
        List<NodeSpec> launched = group.lastingMachines().stream()
                .filter(machine -> machine.nodeName().isEmpty()
                        && !machine.hasFailed()
                        && marksOf(machine).stream().noneMatch(marks::contains))
                .map(machine -> startingNode(machine.name(), machine.createdAt()))
                .collect(Collectors.toCollection(ArrayList::new));
        // Without Machines, a replica that has no member may just as well be a node that could not be matched.
        boolean canTell = !group.machines().isEmpty()
                || !joined.isEmpty()
                || members.values().stream().mapToInt(List::size).sum() == nodes.size();
        int existing = group.machines().isEmpty()
                ? joined.size()
                : group.lastingMachines().size();
        for (int order = 1; canTell && order <= Math.min(group.replicas(), group.maxSize()) - existing; order++) {
            launched.add(startingNode(group.name() + "-ordered-" + order, Optional.empty()));
        }
        return launched;
    }

    private static NodeSpec startingNode(String name, Optional<Instant> createdAt) {
        return NodeSpec.named(name)
                .labels(Labels.NONE.with(Labels.HOSTNAME, name))
                .ready(false)
                .createdAt(createdAt)
                .build();
    }
}
