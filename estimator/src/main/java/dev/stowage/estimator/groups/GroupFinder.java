package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.StrictFields;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.model.Selector;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;

/** Works out a cluster's node groups and their templates. Used once. */
final class GroupFinder {
    private final Cluster cluster;
    private final PoolLabels poolLabels;
    private final SortedMap<String, List<NodeInfo>> pools;
    private final DaemonSets daemonSets;
    private final Set<String> warnings = new LinkedHashSet<>();

    GroupFinder(Cluster cluster, PoolLabels poolLabels) {
        this.cluster = cluster;
        this.poolLabels = poolLabels;
        pools = poolLabels.pools(cluster.state().nodes());
        daemonSets = new DaemonSets(cluster);
    }

    NodeGroups find() {
        List<NodeGroup> groups = new ArrayList<>();
        List<Declaration> declarations = cluster.declarations("NodeGroup");
        for (Declaration declaration : declarations) {
            groups.add(declaration.convert(object -> StrictFields.of(object.getAdditionalProperties(), "spec")
                    .get("spec", spec -> declared(declaration.name(), spec))
                    .orElseGet(() -> Fields.in("spec", () -> declared(declaration.name(), Map.of())))));
        }
        if (declarations.isEmpty()) {
            pools.forEach((name, members) ->
                    groups.add(group(name, GroupSettings.DEFAULTS, members, new TypicalMember(members).blueprints())));
        }
        if (groups.isEmpty()) {
            warnings.add(
                    "there are no node groups: no node has a pool label that Stowage knows. Name the label with --group-label, or add a NodeGroup object");
        }
        return new NodeGroups(Vector.ofAll(groups), Vector.ofAll(warnings));
    }

    private NodeGroup declared(String name, Object value) {
        StrictFields spec = StrictFields.of(
                value, "minSize", "maxSize", "pricePerHour", "priority", "startupSeconds", "members", "template");
        Optional<Labels> selector = spec.get("members", GroupFinder::labels).filter(labels -> !labels.isEmpty());
        List<NodeInfo> members = selector.map(Selector::of)
                .map(matching -> cluster.state().nodes().stream()
                        .filter(node -> matching.matches(node.labels()))
                        .toList())
                .orElse(pools.getOrDefault(name, List.of()));
        DeclaredTemplate template = spec.get("template", DeclaredTemplate::of).orElse(DeclaredTemplate.NONE);
        List<Blueprint> derived = members.isEmpty() ? List.of() : new TypicalMember(members).blueprints();
        if (derived.isEmpty() && template.node().isEmpty()) {
            throw new InputException("is required, since the group has no members to derive it from"
                            + Suggestions.didYouMean(name, pools.keySet()))
                    .inField("template.node");
        }
        List<String> disagreements = derived.isEmpty() ? List.of() : template.disagreements(derived.get(0));
        if (!disagreements.isEmpty()) {
            warnings.add("the template of group " + name + " disagrees with its members: it has "
                    + String.join(", and ", disagreements));
        }
        Labels membership = selector.orElseGet(() -> members.isEmpty() ? Labels.NONE : poolLabels.of(members.get(0)));
        return group(name, GroupSettings.of(spec), members, template.complete(derived, membership));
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

    private NodeGroup group(String name, GroupSettings settings, List<NodeInfo> members, List<Blueprint> blueprints) {
        NodeGroup group = new NodeGroup(
                name,
                settings,
                members.stream().map(NodeInfo::name).toList(),
                daemonSets,
                () -> blueprints.stream()
                        .map(machine -> new Listing(machine, Labels.NONE, settings.pricePerHour()))
                        .toList());
        group.offerings().forEach(this::warnIfOverfull);
        return group;
    }

    private void warnIfOverfull(Offering offering) {
        offering.daemonRequests().toMap().forEach((resource, amount) -> {
            long allocatable = offering.allocatable().get(resource);
            if (amount > allocatable
                    && (allocatable > 0 || cluster.state().objects().dra().classFor(resource) == null)) {
                warnings.add(
                        "the DaemonSets of group " + offering.group() + " need " + Resources.format(resource, amount)
                                + " " + resource + ", and a new node has " + Resources.format(resource, allocatable));
            }
        });
    }
}
