package dev.stowage.estimator.groups;

import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.catalogue.InstanceCatalogue;
import dev.stowage.estimator.catalogue.InstanceType;
import dev.stowage.estimator.internal.machines.LifeCycleTaints;
import dev.stowage.estimator.internal.machines.MachineSize;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.estimator.internal.machines.NodeSetup;
import dev.stowage.estimator.internal.machines.NodeSetup.Flavour;
import dev.stowage.estimator.internal.machines.NodeSetup.Kubelet;
import dev.stowage.estimator.internal.machines.TypeLabels;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** Makes the nodes of a catalogue's types for one cluster. A real node of a type wins over the provider's formula. */
final class MachineMaker {
    private final Cluster cluster;
    private final InstanceCatalogue catalogue;
    private final Optional<Cloud> statedCloud;
    private final KnownNodes known;
    private final AskedLabels asked;

    /**
     * What a group's nodes have in common, whatever their type.
     *
     * @param base their labels, taints, CSI drivers and residents
     * @param isMember tells the real nodes that have the group's disk and images
     */
    record Recipe(Cloud cloud, NodeSetup setup, TypeLabels typeLabels, Blueprint base, Predicate<NodeInfo> isMember) {}

    MachineMaker(Cluster cluster, InstanceCatalogue catalogue, Optional<Cloud> statedCloud) {
        this.cluster = cluster;
        this.catalogue = catalogue;
        this.statedCloud = statedCloud;
        known = new KnownNodes(cluster);
        asked = new AskedLabels(cluster);
    }

    Cluster cluster() {
        return cluster;
    }

    InstanceCatalogue catalogue() {
        return catalogue;
    }

    KnownNodes known() {
        return known;
    }

    AskedLabels asked() {
        return asked;
    }

    Optional<Cloud> statedCloud() {
        return statedCloud;
    }

    /** The provider that the user names, or else that of the nodes' most common type. */
    Optional<Cloud> cloud() {
        return statedCloud.or(() ->
                known.usual(NodeLabels.INSTANCE_TYPE).flatMap(catalogue::type).flatMap(InstanceType::cloud));
    }

    Optional<InstanceType> typeOf(Labels labels) {
        return NodeLabels.instanceType(labels::get).flatMap(catalogue::type);
    }

    /** The cluster's zones or, where it has none, the first three of the catalogue's region. */
    List<String> zones(Cloud cloud, Optional<String> statedRegion) {
        return known.zones().isEmpty() ? cloud.zonesOf(statedRegion.orElseGet(() -> region(cloud))) : known.zones();
    }

    private String region(Cloud cloud) {
        return known.usual(NodeLabels.REGION)
                .or(() -> catalogue
                        .ownTypes()
                        .toJavaStream()
                        .filter(type -> type.cloud().orElse(cloud) == cloud)
                        .flatMap(type -> type.fact("region").stream())
                        .findFirst())
                .orElse(cloud.region());
    }

    /** A machine in a place, at the catalogue's price for the two. */
    Listing listing(Blueprint machine, Labels place) {
        Blueprint typed = machine.type().isPresent() ? machine : machine.withType(typeOf(machine.labels()));
        Listing listing = new Listing(typed, place, Optional.empty());
        return listing.withPrice(typed.type().flatMap(type -> NodePrices.of(type, listing::label, typed.spec())));
    }

    /** What members show of new nodes, in each of their zones: every kind of them, or else the most common. */
    List<Blueprint> derive(List<NodeInfo> members, LifeCycleTaints taints, boolean everyKind) {
        TypicalMember typical = new TypicalMember(members, taints, cluster);
        return (everyKind ? typical.everyKind() : typical.blueprints())
                .stream().map(kind -> AwaitedGpus.addedTo(kind, members, this)).toList();
    }

    /** The base's drivers, or else the cluster's, or else that of the provider's disks. */
    Map<String, NodeCsiDriver> driversOf(Blueprint base, Cloud cloud) {
        if (!base.spec().csiDrivers().isEmpty()) {
            return base.spec().csiDrivers();
        }
        return known.drivers().isEmpty()
                ? Map.of(
                        MachineSize.diskDriver(cloud),
                        new NodeCsiDriver(OptionalInt.empty(), List.of(MachineSize.diskTopology(cloud))).asMigrated())
                : known.drivers();
    }

    /** A group's nodes as they would be with other types: in the same zones, with the same labels, taints, disk and pod limit. */
    List<Listing> retyped(List<Blueprint> inZones, Iterable<InstanceType> types, Predicate<NodeInfo> isMember) {
        Blueprint first = inZones.get(0);
        Blueprint base = first.withLabels(first.labels().retain(key -> !TypeLabels.describesMachine(key)));
        Map<Cloud, Recipe> recipes = new HashMap<>();
        Map<Cloud, List<Labels>> places = new HashMap<>();
        List<Listing> listings = new ArrayList<>();
        for (InstanceType type : types) {
            Cloud cloud = type.cloud().or(this::cloud).orElse(Cloud.AWS);
            Recipe recipe = recipes.computeIfAbsent(
                    cloud, unused -> new Recipe(cloud, setupOf(first, cloud), new TypeLabels(cloud), base, isMember));
            Blueprint machine = make(type, recipe);
            places.computeIfAbsent(
                            cloud,
                            unused -> inZones.stream()
                                    .map(zonal -> known.located(
                                            zonal.labels().retain(key -> !TypeLabels.describesMachine(key)),
                                            driversOf(base, cloud)))
                                    .toList())
                    .forEach(place -> listings.add(listing(machine, place)));
        }
        return listings;
    }

    /** What a member shows of its group's settings. A pod limit that is not its type's own is one that the group sets. */
    NodeSetup setupOf(Blueprint member, Cloud cloud) {
        Flavour flavour = "windows".equals(member.labels().get(NodeLabels.OS))
                ? Flavour.WINDOWS
                : member.labels().has("eks.amazonaws.com/nodegroup") ? Flavour.EKS_MANAGED_GROUP : Flavour.LINUX;
        NodeSetup usual = NodeSetup.DEFAULT.withFlavour(flavour);
        long pods = member.spec().allocatable().get(Resources.PODS);
        long disk = member.spec().capacity().get(Resources.EPHEMERAL_STORAGE);
        boolean isSet = pods > 0
                && (cloud != Cloud.AWS
                        || typeOf(member.labels())
                                .filter(type -> new MachineSize(type, cloud, usual, Optional.empty())
                                                .capacity()
                                                .get(Resources.PODS)
                                        != pods)
                                .isPresent());
        return new NodeSetup(
                flavour,
                Kubelet.withMaxPods(isSet ? Optional.of((int) Math.min(pods, Integer.MAX_VALUE)) : Optional.empty()),
                disk > 0 ? Optional.of(disk) : Optional.empty(),
                false);
    }

    /** A node of the type by the provider's formula, corrected by a real one if the input has any. */
    Blueprint make(InstanceType type, Recipe recipe) {
        Optional<RealNode> real = realNodeOf(type, recipe);
        MachineSize size =
                new MachineSize(type, recipe.cloud(), recipe.setup(), real.flatMap(RealNode::memoryCapacity));
        Optional<Blueprint> model = real.map(RealNode::model);
        Blueprint base = recipe.base();

        Map<String, String> labels = new HashMap<>(64);
        model.ifPresent(node ->
                labels.putAll(node.labels().retain(TypeLabels::describesMachine).toMap()));
        recipe.typeLabels().addAll(type, labels);
        labels.put(NodeLabels.OS, recipe.setup().operatingSystem());
        labels.putAll(base.labels().toMap());

        NodeSpec spec = base.spec().toBuilder()
                .labels(NodeLabels.underBothNames(labels))
                .capacity(real.map(node -> node.correct(size.capacity(), NodeSpec::capacity))
                        .orElseGet(size::capacity))
                .allocatable(real.map(node -> node.correct(size.allocatable(), NodeSpec::allocatable))
                        .orElseGet(size::allocatable))
                .csiDrivers(drivers(recipe, size, model))
                .build();
        List<PodInfo> residents = real.filter(RealNode::isMember)
                .map(node -> node.model().residents())
                .orElseGet(() -> residentsOn(spec, base));
        return new Blueprint(spec, model.map(Blueprint::slices).orElse(List.of()), residents, Optional.of(type));
    }

    /** With the recipe's operating system, and of its own group if there is one. */
    private Optional<RealNode> realNodeOf(InstanceType type, Recipe recipe) {
        List<NodeInfo> all = new ArrayList<>(known.ofType(type.name()));
        all.removeIf(node -> "windows".equals(node.labels().get(NodeLabels.OS))
                != (recipe.setup().flavour() == Flavour.WINDOWS));
        if (all.isEmpty()) {
            return Optional.empty();
        }
        List<NodeInfo> own = all.stream().filter(recipe.isMember()).toList();
        Blueprint model = new TypicalMember(own.isEmpty() ? all : own, LifeCycleTaints.KNOWN, cluster)
                .blueprints()
                .get(0);
        return Optional.of(new RealNode(model, !own.isEmpty(), recipe.setup()));
    }

    private Map<String, NodeCsiDriver> drivers(Recipe recipe, MachineSize size, Optional<Blueprint> model) {
        Map<String, NodeCsiDriver> drivers = new HashMap<>(driversOf(recipe.base(), recipe.cloud()));
        drivers.computeIfPresent(MachineSize.diskDriver(recipe.cloud()), (name, driver) -> {
            NodeCsiDriver real =
                    model.orElse(Blueprint.BLANK).spec().csiDrivers().getOrDefault(name, NodeCsiDriver.ABSENT);
            OptionalInt limit = real.installed() ? real.attachLimit() : size.attachLimit();
            return limit.isEmpty()
                    ? driver
                    : new NodeCsiDriver(
                            limit, driver.topologyKeys(), driver.installed(), driver.migrated(), driver.emptyDisks());
        });
        return Map.copyOf(drivers);
    }

    private static List<PodInfo> residentsOn(NodeSpec node, Blueprint base) {
        List<PodInfo> selecting = base.residents().stream()
                .filter(pod -> pod.shape().nodeRules().nodeSelector().requirements().stream()
                        .allMatch(rule -> !TypeLabels.describesMachine(rule.key())
                                || rule.accepts(node.labels().get(rule.key()))))
                .toList();
        return selecting.size() == base.residents().size() ? base.residents() : selecting;
    }
}
