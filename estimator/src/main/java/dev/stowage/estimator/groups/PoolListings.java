package dev.stowage.estimator.groups;

import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.catalogue.InstanceType;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.estimator.internal.karpenter.NodeClassSpec;
import dev.stowage.estimator.internal.karpenter.NodePoolSpec;
import dev.stowage.estimator.internal.machines.LifeCycleTaints;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.estimator.internal.machines.NodeSetup;
import dev.stowage.estimator.internal.machines.NodeSetup.Flavour;
import dev.stowage.estimator.internal.machines.TypeLabels;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.Requirement;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Lists what a NodePool can buy: each priced type that its requirements allow, in each of its places. Used once. */
final class PoolListings {
    /** The API groups of the providers' node classes, which are also the domains of their labels. */
    private static final Map<String, Cloud> PROVIDERS = Map.of(
            "karpenter.k8s.aws", Cloud.AWS,
            "eks.amazonaws.com", Cloud.AWS,
            "karpenter.k8s.gcp", Cloud.GCP,
            "karpenter.azure.com", Cloud.AZURE);

    /** AKS and GKE put these on every node of a cluster, and their own DaemonSets select them. */
    private static final List<String> OF_THE_CLUSTER = List.of(
            "kubernetes.azure.com/cluster",
            "kubernetes.azure.com/ebpf-dataplane",
            "kubernetes.azure.com/azure-cni-overlay",
            "kubernetes.azure.com/podnetwork-type",
            "kubernetes.azure.com/network-policy",
            "cloud.google.com/gke-container-runtime",
            "cloud.google.com/gke-logging-variant",
            "cloud.google.com/gke-netd-ready",
            "cloud.google.com/gke-os-distribution",
            "iam.gke.io/gke-metadata-server-enabled",
            "addon.gke.io/node-local-dns-ds-ready",
            "node.kubernetes.io/masq-agent-ds-ready",
            "projectcalico.org/ds-ready");

    private final NodePoolSpec pool;
    private final List<NodeInfo> members;
    private final MachineMaker machines;
    private final LifeCycleTaints taints;
    private final Consumer<String> warnings;
    private final Optional<NodeClassSpec> nodeClass;

    PoolListings(
            NodePoolSpec pool,
            List<NodeInfo> members,
            MachineMaker machines,
            LifeCycleTaints taints,
            Consumer<String> warnings) {
        this.pool = pool;
        this.members = members;
        this.machines = machines;
        this.taints = taints;
        this.warnings = warning -> warnings.accept("NodePool " + pool.name() + " " + warning);
        nodeClass =
                machines
                        .cluster()
                        .declarations(
                                pool.nodeClass().kind().isEmpty()
                                        ? "EC2NodeClass"
                                        : pool.nodeClass().kind())
                        .stream()
                        .filter(object -> object.name().equals(pool.nodeClass().name()))
                        .findFirst()
                        .map(NodeClassSpec::of);
    }

    /**
     * The pools of a cluster that does not exist yet: a cloud's types on demand, less the burstable ones. Images may not
     * run on arm64, so only the pods that ask for it get it.
     */
    static List<NodePoolSpec> openPools(Cloud cloud, MachineMaker machines) {
        boolean wantsArm = machines.asked().valuesOf(NodeLabels.ARCH).contains("arm64");
        return (wantsArm ? Stream.of("amd64", "arm64") : Stream.of("amd64"))
                .map(arch -> NodePoolSpec.requiring(
                        cloud + (arch.equals("amd64") ? "" : "-" + arch),
                        List.of(
                                Requirement.equal(NodeLabels.ARCH, arch),
                                Requirement.equal(NodeLabels.CAPACITY_TYPE, NodeLabels.ON_DEMAND),
                                new Requirement(
                                        NodeLabels.INSTANCE_TYPE,
                                        Requirement.Operator.NOT_IN,
                                        machines.catalogue()
                                                .typesOf(cloud)
                                                .filter(InstanceType::isBurstable)
                                                .map(InstanceType::name)
                                                .toJavaList())),
                        arch.equals("amd64") ? 1 : 0))
                .toList();
    }

    /** Empty, with a warning, if the pool can buy nothing. */
    List<Listing> list() {
        Optional<Cloud> cloud = Optional.ofNullable(PROVIDERS.get(domain())).or(machines::cloud);
        List<Listing> listings = new ArrayList<>();
        if (cloud.isPresent()) {
            listings.addAll(fromCatalogue(cloud.get()));
        } else {
            warnings.accept(
                    "is of a provider that Stowage does not know, so it offers only the kinds of node that it has now; name one with --cloud");
        }
        addMembersOfOtherTypes(listings);
        if (listings.isEmpty()) {
            warnings.accept(
                    "is left out: no instance type with a price meets its requirements; add types with --catalogue");
        }
        return listings;
    }

    private String domain() {
        return pool.nodeClass().group().isEmpty()
                        && (nodeClass.isPresent() || pool.nodeClass().kind().equals("EC2NodeClass"))
                ? "karpenter.k8s.aws"
                : pool.nodeClass().group();
    }

    private List<Listing> fromCatalogue(Cloud cloud) {
        TypeLabels typeLabels = new TypeLabels(cloud, PROVIDERS.containsKey(domain()) ? domain() : usualDomain(cloud));
        Vector<InstanceType> all = machines.catalogue().typesOf(cloud);
        List<Requirement> onType = pool.requirements().stream()
                .filter(requirement ->
                        TypeLabels.describesMachine(requirement.key()) && PoolPlaces.isWellKnown(requirement.key()))
                .toList();
        warnOfUnknowns(onType, all, typeLabels);
        warnOfPendingPods(all, typeLabels);
        Blueprint base = base();
        NodeSetup setup = setup(cloud, base);
        MachineMaker.Recipe recipe = new MachineMaker.Recipe(
                cloud,
                setup,
                typeLabels,
                base.withLabels(commonLabels()),
                node -> pool.name().equals(node.labels().get(NodeLabels.NODE_POOL)));
        List<Labels> places =
                new PoolPlaces(pool, nodeClass, machines, warnings).in(cloud, machines.driversOf(base, cloud));
        boolean knowsSpot = all.exists(type -> type.spotPrice("").isPresent());
        List<Listing> listings = new ArrayList<>();
        for (InstanceType type :
                pool.allows(NodeLabels.OS, setup.operatingSystem()) ? all : Vector.<InstanceType>empty()) {
            if (onType.stream().allMatch(rule -> rule.accepts(typeLabels.value(type, rule.key())))
                    && canRun(setup, type)) {
                Blueprint machine = machines.make(type, recipe);
                for (Labels place : places) {
                    Listing listing = machines.listing(machine, place);
                    boolean noSpotMarket = knowsSpot
                            && !type.hasListPrice()
                            && NodeLabels.SPOT.equals(place.get(NodeLabels.CAPACITY_TYPE))
                            && type.spotPrice(Fields.text(place.get(Labels.ZONE)))
                                    .isEmpty();
                    if (listing.price().isPresent()
                            && !noSpotMarket
                            && machine.spec().allocatable().memory() > 0) {
                        listings.add(listing);
                    }
                }
            }
        }
        return listings;
    }

    private static String usualDomain(Cloud cloud) {
        return cloud == Cloud.AZURE ? "karpenter.azure.com" : "karpenter.k8s." + cloud;
    }

    private static boolean canRun(NodeSetup setup, InstanceType type) {
        return setup.flavour() != Flavour.WINDOWS || type.architecture().equals("amd64");
    }

    private void warnOfUnknowns(List<Requirement> onType, Vector<InstanceType> all, TypeLabels typeLabels) {
        for (Requirement rule : onType) {
            List<String> lacking = rule.operator() != Requirement.Operator.IN
                    ? List.of()
                    : rule.values().stream()
                            .filter(value -> !all.exists(type -> value.equals(typeLabels.value(type, rule.key()))))
                            .toList();
            if (all.forAll(type -> typeLabels.value(type, rule.key()) == null)) {
                warnings.accept("has a requirement on " + rule.key()
                        + ", which the catalogue does not give; add it with --catalogue");
            } else if (!lacking.isEmpty()) {
                warnings.accept("allows the " + rule.key() + " " + Phrases.list(lacking)
                        + ", which the catalogue lacks; add types with --catalogue");
            }
        }
    }

    private void warnOfPendingPods(Vector<InstanceType> all, TypeLabels typeLabels) {
        machines.asked().keys().stream()
                .filter(key -> typeLabels.sets(key) && all.forAll(type -> typeLabels.value(type, key) == null))
                .forEach(key -> warnings.accept("cannot tell which types have the " + key
                        + " that pods ask for, since the catalogue does not give it; add it with --catalogue"));
        if (machines.cluster().pendingPods().stream()
                .anyMatch(pod -> !pod.claims().isEmpty())) {
            warnings.accept(
                    "has DRA devices only on the types that the cluster already runs, and by default Karpenter launches no node for a pod with resource claims");
        }
    }

    private Blueprint base() {
        Blueprint member = members.isEmpty()
                ? Blueprint.BLANK
                : new TypicalMember(members, taints, machines.cluster())
                        .blueprints()
                        .get(0);
        return member.withSpec(member.spec().withTaints(taints.lasting(pool.taints())));
    }

    /** The labels of every node of the pool. Its members' other labels are no promise, since Karpenter does not know of them. */
    private Labels commonLabels() {
        Map<String, String> labels = Blueprint.BLANK.labels().toMap();
        NodePoolSpec.NodeClassRef reference = pool.nodeClass();
        if (reference.equals(NodePoolSpec.NodeClassRef.NONE)) {
            return Labels.of(labels);
        }
        for (String key : OF_THE_CLUSTER) {
            machines.known().usual(key).ifPresent(value -> labels.put(key, value));
        }
        if (domain().equals("eks.amazonaws.com")) {
            labels.put("eks.amazonaws.com/compute-type", "auto");
        } else if (domain().equals("karpenter.azure.com")) {
            labels.put("kubernetes.azure.com/mode", "user");
        }
        if (!reference.kind().isEmpty()) {
            labels.put(domain() + "/" + reference.kind().toLowerCase(Locale.ROOT), reference.name());
        }
        nodeClass
                .flatMap(NodeClassSpec::windowsBuild)
                .ifPresent(build -> labels.put("node.kubernetes.io/windows-build", build));
        labels.put(NodeLabels.NODE_POOL, pool.name());
        labels.put("karpenter.sh/registered", "true");
        labels.put("karpenter.sh/initialized", "true");
        return Labels.of(labels);
    }

    private NodeSetup setup(Cloud cloud, Blueprint member) {
        if (nodeClass.isPresent()) {
            if (nodeClass.get().hasReservations()) {
                warnings.accept(
                        "may use capacity reservations, which are not counted: its nodes are priced as if it had none");
            }
            return nodeClass.get().setup();
        }
        if (!pool.nodeClass().name().isEmpty()) {
            warnings.accept("has its kubelet's settings and disk from "
                    + (members.isEmpty() ? "the provider's defaults" : "its nodes")
                    + ", since " + pool.nodeClass().kind() + " "
                    + pool.nodeClass().name()
                    + (pool.nodeClass().kind().equals("EC2NodeClass") ? " is not in the input" : " is not read"));
        }
        NodeSetup shown = machines.setupOf(member, cloud);
        if (!pool.allows(NodeLabels.OS, "linux")) {
            return shown.withFlavour(Flavour.WINDOWS);
        }
        return switch (domain()) {
            case "eks.amazonaws.com" -> shown.withFlavour(Flavour.EKS_AUTO_MODE);
            case "karpenter.azure.com" -> shown.withFlavour(Flavour.AZURE_KARPENTER);
            default -> shown;
        };
    }

    /** The pool has launched its members, so it can again. One without a price is offered only if nothing else would do. */
    private void addMembersOfOtherTypes(List<Listing> listings) {
        if (members.isEmpty()) {
            return;
        }
        boolean nothingElse = listings.isEmpty();
        Set<String> accelerators = new HashSet<>();
        listings.stream()
                .map(Listing::machine)
                .map(machine -> machine.spec().allocatable())
                .distinct()
                .forEach(size -> accelerators.addAll(Accelerators.in(size).keySet()));
        for (Blueprint kind : new TypicalMember(members, taints, machines.cluster()).everyKind()) {
            boolean isAllowed = pool.requirements().stream()
                    .allMatch(rule -> !kind.labels().has(rule.key())
                            || rule.accepts(kind.labels().get(rule.key())));
            if (isAllowed
                    && (nothingElse
                            || !accelerators.containsAll(
                                    Accelerators.in(kind.spec().allocatable()).keySet()))) {
                listings.add(machines.listing(
                        kind.withSpec(kind.spec().withTaints(taints.lasting(pool.taints()))), Labels.NONE));
            }
        }
    }
}
