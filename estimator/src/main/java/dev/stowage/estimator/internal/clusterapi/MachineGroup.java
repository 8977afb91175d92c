package dev.stowage.estimator.internal.clusterapi;

import dev.stowage.snapshot.model.InputException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A MachineDeployment, MachinePool or free-standing MachineSet that has the Cluster Autoscaler's annotations.
 *
 * @param name the object's, with its namespace and kind where another group has that name too
 * @param sets the names of the MachineSets that make its Machines, as far as they are known
 * @param infrastructure the template of its machines, if that is among the objects
 */
public record MachineGroup(
        String name,
        MachineObject object,
        List<String> sets,
        List<MachineObject> machines,
        Optional<MachineObject> infrastructure) {
    public static final List<String> API_GROUPS = List.of("cluster.x-k8s.io", "machine.openshift.io");
    public static final String INFRASTRUCTURE = "infrastructure.cluster.x-k8s.io";

    private static final String SIZE = "/cluster-api-autoscaler-node-group-";

    /** In the order of the objects. */
    public static List<MachineGroup> among(List<MachineObject> objects) {
        List<MachineObject> scalable =
                objects.stream().filter(MachineGroup::isScalable).toList();
        return scalable.stream()
                .map(object -> of(
                        uniqueName(object, scalable),
                        object,
                        objects.stream()
                                .filter(other -> other.namespace().equals(object.namespace()))
                                .toList()))
                .toList();
    }

    /** A MachineDeployment copies its annotations to its MachineSets. */
    private static boolean isScalable(MachineObject object) {
        return API_GROUPS.contains(object.apiGroup())
                && !object.kind().equals("Machine")
                && !object.isDeleting()
                && object.annotation(sizeAnnotation(object, "max")).isPresent()
                && !(object.kind().equals("MachineSet") && deploymentOf(object).isPresent());
    }

    private static Optional<String> deploymentOf(MachineObject object) {
        return object.owner("MachineDeployment", "cluster.x-k8s.io/deployment-name");
    }

    private static String uniqueName(MachineObject object, List<MachineObject> all) {
        List<MachineObject> namesakes =
                all.stream().filter(other -> other.name().equals(object.name())).toList();
        if (namesakes.size() == 1) {
            return object.name();
        }
        boolean sharesNamespace = namesakes.stream()
                        .filter(other -> other.namespace().equals(object.namespace()))
                        .count()
                > 1;
        return object.namespace() + "." + object.name() + (sharesNamespace ? "." + object.kind() : "");
    }

    private static MachineGroup of(String name, MachineObject object, List<MachineObject> neighbours) {
        Optional<String> own = Optional.of(object.name());
        List<String> sets = switch (object.kind()) {
            case "MachineSet" -> List.of(object.name());
            case "MachineDeployment" ->
                ofKind("MachineSet", object, neighbours)
                        .filter(set -> deploymentOf(set).equals(own))
                        .map(MachineObject::name)
                        .toList();
            default -> List.of();
        };
        Predicate<MachineObject> isOwn = machine -> switch (object.kind()) {
            case "MachinePool" ->
                machine.owner("MachinePool", "cluster.x-k8s.io/pool-name").equals(own);
            case "MachineDeployment" ->
                deploymentOf(machine).equals(own)
                        || machine.machineSet().filter(sets::contains).isPresent();
            default -> machine.machineSet().equals(own);
        };
        return new MachineGroup(
                name,
                object,
                sets,
                ofKind("Machine", object, neighbours).filter(isOwn).toList(),
                neighbours.stream()
                        .filter(other -> other.kind().equals(infrastructureRef(object, "kind"))
                                && other.name().equals(infrastructureRef(object, "name")))
                        .findFirst());
    }

    private static Stream<MachineObject> ofKind(String kind, MachineObject like, List<MachineObject> objects) {
        return objects.stream()
                .filter(other -> other.kind().equals(kind) && other.apiGroup().equals(like.apiGroup()));
    }

    /** The {@code kind} or {@code name} of a group's infrastructure template. */
    public static String infrastructureRef(MachineObject group, String field) {
        return group.text("/spec/template/spec/infrastructureRef/" + field);
    }

    /** The key of the annotation with a group's {@code min} or {@code max} size. */
    public static String sizeAnnotation(MachineObject group, String bound) {
        return group.apiGroup() + SIZE + bound + "-size";
    }

    public MachineGroup withInfrastructure(Optional<MachineObject> template) {
        return new MachineGroup(name, object, sets, machines, template);
    }

    /** The Cluster that its machines join. OpenShift has only its own. */
    public String cluster() {
        return object.namespace() + "/" + object.text("/spec/clusterName");
    }

    public int replicas() {
        return object.body().at("/spec/replicas").asInt(0);
    }

    /** Throws an {@link InputException} if an annotation is not valid. */
    public int minSize() {
        return isPaused() ? replicas() : size("min");
    }

    /** Throws an {@link InputException} if an annotation is not valid. */
    public int maxSize() {
        int most = size("max");
        if (most < size("min")) {
            throw new InputException("is " + most + ", which is below the minimum of " + size("min"))
                    .inField("metadata.annotations." + sizeAnnotation(object, "max"));
        }
        return isPaused() ? replicas() : most;
    }

    /** A paused group stays at its replicas. */
    public boolean isPaused() {
        return object.body().at("/spec/paused").asBoolean(false)
                || object.annotation("cluster.x-k8s.io/paused").isPresent();
    }

    private int size(String bound) {
        String key = sizeAnnotation(object, bound);
        String text = object.annotation(key).orElse("0");
        if (!text.matches("\\d{1,9}")) {
            throw new InputException('"' + text + "\" is not a number of nodes").inField("metadata.annotations." + key);
        }
        return Integer.parseInt(text);
    }

    /** Those that count towards its replicas. */
    public List<MachineObject> lastingMachines() {
        return machines.stream().filter(machine -> !machine.isDeleting()).toList();
    }

    /** The Nodes that a MachinePool lists. It may have no Machines. */
    public List<String> poolNodes() {
        return object.body()
                .at("/status/nodeRefs")
                .valueStream()
                .map(node -> node.path("name").asString(""))
                .toList();
    }
}
