package dev.stowage.estimator.groups;

import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.catalogue.InstanceType;
import dev.stowage.estimator.internal.machines.LifeCycleTaints;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code spec} of a NodeGroup object, and what a group with that spec can buy. */
final class DeclaredGroup {
    private final String name;
    private final MachineMaker machines;
    private final GroupSettings settings;
    private final Optional<Labels> selector;
    private final List<InstanceType> types;
    private final DeclaredTemplate template;

    /** Refuses what is not valid, naming the field. */
    DeclaredGroup(String name, Object value, MachineMaker machines, LifeCycleTaints taints) {
        this.name = name;
        this.machines = machines;
        StrictFields spec = StrictFields.of(
                value,
                "minSize",
                "maxSize",
                "pricePerHour",
                "priority",
                "startupSeconds",
                "members",
                "instanceType",
                "instanceTypes",
                "template");
        settings = GroupSettings.of(name, spec, taints);
        selector = spec.get("members", DeclaredGroup::labels).filter(labels -> !labels.isEmpty());
        types = types(spec);
        template = spec.get("template", fields -> DeclaredTemplate.of(fields, !types.isEmpty(), taints))
                .orElse(DeclaredTemplate.NONE);
    }

    private static Labels labels(Object value) {
        Map<String, String> labels = new HashMap<>();
        StrictFields.mapping(value).forEach((key, text) -> {
            if (text instanceof Map || text instanceof List) {
                throw new InputException("must be a label's value; write the labels directly under members")
                        .inField(String.valueOf(key));
            }
            labels.put(String.valueOf(key), text == null ? "" : text.toString());
        });
        return Labels.of(labels);
    }

    private List<InstanceType> types(StrictFields spec) {
        Optional<InstanceType> one = spec.get("instanceType", this::type);
        Optional<List<InstanceType>> several = spec.list("instanceTypes", this::type);
        if (several.isEmpty()) {
            return one.stream().toList();
        }
        if (one.isPresent() || several.get().isEmpty()) {
            throw new InputException(one.isPresent() ? "cannot be given with instanceType" : "must list a type")
                    .inField("instanceTypes");
        }
        List<InstanceType> choice = several.get().stream().distinct().toList();
        if (choice.size() > 1 && settings.pricePerHour().isPresent()) {
            throw new InputException("cannot hold for several instanceTypes; give their prices with --catalogue")
                    .inField("pricePerHour");
        }
        return choice;
    }

    private InstanceType type(Object value) {
        if (value instanceof List || value instanceof Map) {
            throw new InputException("must be the name of one type; list several under instanceTypes");
        }
        String type = value.toString();
        return machines.catalogue().type(type).orElseThrow(() -> {
            List<String> known = Stream.of(Cloud.values())
                    .flatMap(cloud -> machines.catalogue().typesOf(cloud).toJavaStream())
                    .map(InstanceType::name)
                    .toList();
            return new InputException('"' + type + "\" is not in the catalogue; add it with --catalogue"
                    + Suggestions.didYouMean(type, known));
        });
    }

    GroupSettings settings() {
        return settings;
    }

    /** The labels that the template states. */
    Labels statedLabels() {
        return template.node().map(NodeSpec::labels).orElse(Labels.NONE);
    }

    Optional<Labels> selector() {
        return selector;
    }

    List<NodeInfo> membersAmong(List<NodeInfo> nodes, Map<String, List<NodeInfo>> pools) {
        return selector.map(Selector::of)
                .map(matching -> nodes.stream()
                        .filter(node -> matching.matches(node.labels()))
                        .toList())
                .orElse(pools.getOrDefault(name, List.of()));
    }

    /** The membership is the labels that make a node a member, which a new one has too. */
    List<Listing> listings(
            List<NodeInfo> members, Labels membership, Collection<String> poolNames, Consumer<String> warnings) {
        List<Blueprint> derived = derive(members);
        if (derived.isEmpty() && template.node().isEmpty() && types.isEmpty()) {
            throw new InputException("is required, since the group has no members to derive it from and no instanceType"
                            + Suggestions.didYouMean(name, poolNames))
                    .inField("template.node");
        }
        List<String> disagreements = derived.isEmpty() ? List.of() : template.disagreements(derived.get(0));
        if (!disagreements.isEmpty()) {
            warnings.accept("the template of group " + name + " disagrees with its members: it has "
                    + String.join(", and ", disagreements));
        }
        List<Listing> listings = types.isEmpty()
                ? template.complete(derived, membership).stream()
                        .map(machine -> machines.listing(
                                template.node().isPresent() ? started(machine, members) : machine, Labels.NONE))
                        .toList()
                : ofTypes(derived, members, membership);
        return settings.pricePerHour().isEmpty()
                ? listings
                : listings.stream()
                        .map(listing -> listing.withPrice(settings.pricePerHour()))
                        .toList();
    }

    private List<Blueprint> derive(List<NodeInfo> members) {
        if (members.isEmpty()) {
            return List.of();
        }

        boolean isKarpenters = members.stream().allMatch(node -> node.labels().has(NodeLabels.NODE_POOL));
        boolean statesMachine = !types.isEmpty()
                || !template.equals(DeclaredTemplate.NONE)
                || settings.pricePerHour().isPresent();
        return machines.derive(members, settings.taints(), isKarpenters && !statesMachine);
    }

    /** A declared node with what every kubelet adds. */
    private Blueprint started(Blueprint declared, List<NodeInfo> members) {
        KnownNodes known = machines.known();
        Map<String, String> labels =
                NodeLabels.underBothNames(declared.labels().toMap()).toMap();
        labels.computeIfAbsent(
                NodeLabels.OS, key -> KnownNodes.mostCommon(members, key).orElseGet(known::operatingSystem));
        labels.computeIfAbsent(
                NodeLabels.ARCH,
                key -> machines.typeOf(declared.labels())
                        .map(InstanceType::architecture)
                        .or(() -> KnownNodes.mostCommon(members, key))
                        .or(() -> known.usual(key))
                        .orElse("amd64"));
        Map<String, NodeCsiDriver> drivers =
                members.isEmpty() && template.csiDrivers().isEmpty()
                        ? known.drivers()
                        : declared.spec().csiDrivers();
        return declared.withSpec(declared.spec().withCsiDrivers(drivers))
                .withLabels(NodeLabels.underBothNames(
                        known.located(Labels.of(labels), drivers).toMap()));
    }

    private List<Listing> ofTypes(List<Blueprint> derived, List<NodeInfo> members, Labels membership) {
        List<Blueprint> inZones = (derived.isEmpty() ? List.of(Blueprint.BLANK) : derived)
                .stream()
                        .map(machine -> template.beneathType(machine, membership))
                        .toList();
        if (template.zone().isPresent()) {
            inZones = List.of(inZones.get(0));
        } else if (members.isEmpty() && !inZones.get(0).labels().has(Labels.ZONE)) {
            Blueprint anywhere = inZones.get(0);
            inZones = machines.zones(types.get(0).cloud().orElse(Cloud.AWS), Optional.empty()).stream()
                    .map(zone -> anywhere.withLabels(anywhere.labels().with(Labels.ZONE, zone)))
                    .toList();
        }
        Set<String> names = members.stream().map(NodeInfo::name).collect(Collectors.toSet());
        return machines.retyped(inZones, types, node -> names.contains(node.name())).stream()
                .map(listing -> new Listing(template.aboveType(listing.machine()), listing.place(), listing.price()))
                .toList();
    }
}
