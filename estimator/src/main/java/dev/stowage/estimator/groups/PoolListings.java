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
import dev.stowage.snapshot.model.NodeRules;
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
        listings.addAll(membersBeyond(listings));
        if (listings.isEmpty()) {
            warnings.accept("is left out: no priced instance type in any zone meets its requirements");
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
        onType.forEach(rule -> warnOfUnknown(rule, "requires", all, typeLabels));
        machines.asked().pendingRequirements().stream()
                .filter(rule -> typeLabels.sets(rule.key()))
                .forEach(rule -> warnOfUnknown(rule, "is asked by pods for", all, typeLabels));
        if (machines.cluster().pendingPods().stream()
                .anyMatch(pod -> !pod.claims().isEmpty())) {
            warnings.accept(
                    "has DRA devices only on the types that the cluster already runs, and by default Karpenter launches no node for a pod with resource claims");
        }
        Blueprint base = base();
        NodeSetup setup = setup(cloud, base).overriddenBy(pool.kubelet());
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
        for (InstanceType type : all) {
            if (canRun(setup, type)
                    && onType.stream().allMatch(rule -> rule.accepts(typeLabels.value(type, rule.key())))) {
                Blueprint machine = machines.make(type, recipe);
                for (Labels place : machine.spec().allocatable().memory() > 0 ? places : List.<Labels>of()) {
                    Listing listing = machines.listing(machine, place);
                    if (listing.price().isPresent() && !(knowsSpot && lacksSpotMarket(type, place))) {
                        listings.add(listing);
                    }
                }
            }
        }
        return listings;
    }

    /** Where a user's catalogue has spot prices, a type of theirs without one is not sold that way. */
    private static boolean lacksSpotMarket(InstanceType type, Labels place) {
        return NodeLabels.SPOT.equals(place.get(NodeLabels.CAPACITY_TYPE))
                && !type.hasListPrice()
                && type.spotPrice(Fields.text(place.get(Labels.ZONE))).isEmpty();
    }

    private static String usualDomain(Cloud cloud) {
        return cloud == Cloud.AZURE ? "karpenter.azure.com" : "karpenter.k8s." + cloud;
    }

    private boolean canRun(NodeSetup setup, InstanceType type) {
        return pool.allows(NodeLabels.OS, setup.operatingSystem())
                && (setup.flavour() != Flavour.WINDOWS || type.architecture().equals("amd64"));
    }

    /** Names the label of a requirement, or the values that it lists, if no type has them. */
    private void warnOfUnknown(Requirement rule, String verb, Vector<InstanceType> all, TypeLabels typeLabels) {
        if (all.forAll(type -> typeLabels.value(type, rule.key()) == null)) {
            warnings.accept(verb + " " + rule.key() + ", which the catalogue does not give; add it with --catalogue");
        } else if (rule.operator() == Requirement.Operator.IN) {
            List<String> lacking = rule.values().stream()
                    .filter(value -> !all.exists(type -> value.equals(typeLabels.value(type, rule.key()))))
                    .toList();
            if (!lacking.isEmpty()) {
                warnings.accept(verb + " " + rule.key() + " " + Phrases.list(lacking)
                        + ", which the catalogue lacks; add types with --catalogue");
            }
        }
    }

    private Blueprint base() {
        Blueprint member = members.isEmpty()
                ? Blueprint.BLANK
                : new TypicalMember(members, taints, machines.cluster())
                        .blueprints()
                        .get(0);
        return withPoolsTaints(member);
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

    /**
     * The pool has launched its members, so it can again, even where the catalogue lacks their types. Such a node may
     * have no price, so it is offered only for what no other has: any room at all, an accelerator, or a pod's labels.
     */
    private List<Listing> membersBeyond(List<Listing> listed) {
        if (members.isEmpty()) {
            return List.of();
        }
        Set<String> accelerators = new HashSet<>();
        listed.stream()
                .map(listing -> listing.machine().spec().allocatable())
                .distinct()
                .forEach(size -> accelerators.addAll(Accelerators.in(size).keySet()));
        List<NodeRules> unmet = machines.asked().pendingRules().stream()
                .filter(rules -> listed.stream().noneMatch(listing -> listing.admits(rules)))
                .toList();
        return new TypicalMember(members, taints, machines.cluster())
                .everyKind().stream()
                        .filter(kind -> pool.requirements().stream()
                                .allMatch(rule -> !kind.labels().has(rule.key())
                                        || rule.accepts(kind.labels().get(rule.key()))))
                        .map(kind -> machines.listing(withPoolsTaints(kind), Labels.NONE))
                        .filter(own -> listed.isEmpty()
                                || !accelerators.containsAll(
                                        Accelerators.in(own.machine().spec().allocatable())
                                                .keySet())
                                || (own.price().isEmpty()
                                        && unmet.stream()
                                                .anyMatch(rules -> own.admits(rules) && selectsMachine(rules))))
                        .toList();
    }

    /** Karpenter launches no node for a label that only its members happen to have, but it knows those of its types. */
    private static boolean selectsMachine(NodeRules rules) {
        return AskedLabels.requirementsOf(List.of(rules)).stream()
                .anyMatch(rule -> TypeLabels.describesMachine(rule.key()));
    }

    private Blueprint withPoolsTaints(Blueprint member) {
        return member.withSpec(member.spec().withTaints(taints.lasting(pool.taints())));
    }
}
