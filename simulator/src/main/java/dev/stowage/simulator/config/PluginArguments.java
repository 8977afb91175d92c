package dev.stowage.simulator.config;

import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.internal.plugins.imagelocality.ImageLocality;
import dev.stowage.simulator.internal.plugins.interpodaffinity.PodAffinityScore;
import dev.stowage.simulator.internal.plugins.nodeaffinity.NodeAffinity;
import dev.stowage.simulator.internal.plugins.nodeaffinity.NodeAffinityScore;
import dev.stowage.simulator.internal.plugins.noderesources.BalancedAllocation;
import dev.stowage.simulator.internal.plugins.noderesources.ScoringStrategy;
import dev.stowage.simulator.internal.plugins.noderesources.ScoringStrategy.RequestedToCapacityRatio;
import dev.stowage.simulator.internal.plugins.podtopologyspread.SpreadScore;
import dev.stowage.simulator.internal.plugins.tainttoleration.TaintScore;
import dev.stowage.simulator.internal.plugins.volumebinding.VolumeScore;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.convert.Selectors;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.model.SpreadConstraint;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A profile's {@code pluginConfig}, and the plugins that it makes. */
final class PluginArguments {
    private static final Map<String, List<String>> FIELDS = Map.of(
            "NodeResourcesFit", List.of("scoringStrategy", "ignoredResources", "ignoredResourceGroups"),
            "NodeResourcesBalancedAllocation", List.of("resources"),
            "NodeAffinity", List.of("addedAffinity"),
            "InterPodAffinity", List.of("hardPodAffinityWeight", "ignorePreferredTermsOfExistingPods"),
            "PodTopologySpread", List.of("defaultingType", "defaultConstraints"),
            "DefaultPreemption", List.of("minCandidateNodesPercentage", "minCandidateNodesAbsolute"),
            "VolumeBinding", List.of("bindTimeoutSeconds", "shape"),
            "DynamicResources", List.of("filterTimeout", "bindingTimeout"));
    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
    private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

    private final Map<String, Section> byPlugin = new HashMap<>();
    private final Consumer<String> warnings;

    PluginArguments(Section pluginConfig, Consumer<String> warnings) {
        this.warnings = warnings;
        for (Section entry : pluginConfig.items()) {
            String name = entry.withOnly("name", "args").get("name").text();
            if (byPlugin.put(name, entry.get("args")) != null) {
                throw entry.fault(name + " has arguments twice");
            }
            List<String> fields = FIELDS.get(name);
            if (fields == null) {
                warnings.accept(entry.warning("Stowage knows no arguments of " + name + ", so they are left out"
                        + Suggestions.didYouMean(name, FIELDS.keySet())));
            } else {
                entry.get("args")
                        .withOnly(Stream.concat(fields.stream(), Stream.of("apiVersion", "kind"))
                                .toList());
            }
        }
    }

    private Section of(String plugin) {
        return byPlugin.getOrDefault(plugin, new Section(plugin, null));
    }

    /** The filters that take arguments. */
    List<FilterPlugin> filters() {
        Section required = addedAffinity().get(REQUIRED);
        return List.of(
                ResourceArguments.filter(of("NodeResourcesFit")),
                required.isPresent()
                        ? new NodeAffinity(new NodeSelector(
                                required.withOnly("nodeSelectorTerms").get("nodeSelectorTerms").items().stream()
                                        .map(PluginArguments::term)
                                        .toList()))
                        : new NodeAffinity());
    }

    List<ScorePlugin> scores() {
        Section podAffinity = of("InterPodAffinity");
        return List.of(
                new TaintScore(),
                new NodeAffinityScore(addedAffinity().get(PREFERRED).items().stream()
                        .map(entry -> new NodeRules.Preference(
                                required(entry.withOnly("weight", "preference").get("weight"), 100),
                                term(entry.get("preference"))))
                        .toList()),
                ResourceArguments.score(of("NodeResourcesFit").get("scoringStrategy")),
                spread(of("PodTopologySpread")),
                new PodAffinityScore(
                        podAffinity.get("hardPodAffinityWeight").number(0, 100).orElse(1),
                        podAffinity.get("ignorePreferredTermsOfExistingPods").isTrue()
                                ? PodAffinityScore.Scope.PODS_WITH_PREFERENCES
                                : PodAffinityScore.Scope.ALL_PODS),
                new BalancedAllocation(ResourceArguments.resources(
                        of("NodeResourcesBalancedAllocation").get("resources"), 1)),
                new ImageLocality(),
                new VolumeScore(volumeStrategy(of("VolumeBinding").get("shape"))));
    }

    private static ScoringStrategy volumeStrategy(Section shape) {
        return shape.isPresent()
                ? ResourceArguments.ratio(shape)
                : new RequestedToCapacityRatio(
                        List.of(new RequestedToCapacityRatio.Point(0, 10), new RequestedToCapacityRatio.Point(100, 0)));
    }

    Profile.Preemption preemption() {
        Section args = of("DefaultPreemption");
        int percentage = args.get("minCandidateNodesPercentage").number(0, 100).orElse(10);
        int absolute = args.get("minCandidateNodesAbsolute")
                .number(0, Integer.MAX_VALUE)
                .orElse(100);
        if (percentage == 0 && absolute == 0) {
            throw args.fault("minCandidateNodesPercentage and minCandidateNodesAbsolute cannot both be 0");
        }
        return new Profile.Preemption(percentage, absolute);
    }

    private Section addedAffinity() {
        return of("NodeAffinity").get("addedAffinity").withOnly(REQUIRED, PREFERRED);
    }

    private static NodeSelector.Term term(Section term) {
        return term.withOnly("matchExpressions", "matchFields").convert(NodeSelectorTerm.class, Selectors::term);
    }

    private ScorePlugin spread(Section args) {
        List<Section> listed = args.get("defaultConstraints").items();
        if (args.get("defaultingType").oneOf("System", "List").equals("List")) {
            return new SpreadScore(listed.stream().map(this::constraint).toList());
        }
        if (!listed.isEmpty()) {
            throw args.get("defaultingType").fault("must be List when there are defaultConstraints");
        }
        return SpreadScore.SYSTEM_DEFAULTS;
    }

    boolean hasHardDefaultSpread() {
        return of("PodTopologySpread").get("defaultConstraints").items().stream()
                .anyMatch(PluginArguments::isHard);
    }

    private static boolean isHard(Section constraint) {
        return constraint
                .get("whenUnsatisfiable")
                .oneOf("DoNotSchedule", "ScheduleAnyway")
                .equals("DoNotSchedule");
    }

    private SpreadConstraint constraint(Section entry) {
        if (entry.get("labelSelector").isPresent()) {
            throw entry.get("labelSelector").fault("must be left out, since each pod's own is worked out");
        }
        entry.withOnly(
                "topologyKey",
                "maxSkew",
                "whenUnsatisfiable",
                "minDomains",
                "nodeAffinityPolicy",
                "nodeTaintsPolicy",
                "matchLabelKeys",
                "labelSelector");

        if (!entry.get("matchLabelKeys").items().isEmpty()) {

            warnings.accept(entry.get("matchLabelKeys").warning("is left out of a default constraint"));
        }
        return new SpreadConstraint(
                entry.get("topologyKey").text(),
                required(entry.get("maxSkew"), Integer.MAX_VALUE),
                1,
                Selector.NOTHING,
                isHard(entry),
                entry.get("nodeAffinityPolicy").oneOf("Honor", "Ignore").equals("Honor"),
                entry.get("nodeTaintsPolicy").oneOf("Ignore", "Honor").equals("Honor"));
    }

    private static int required(Section field, int most) {
        return field.number(1, most).orElseThrow(() -> field.fault("is required"));
    }
}
