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
import dev.stowage.snapshot.internal.convert.StrictFields;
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

    private final Map<String, StrictFields> byPlugin = new HashMap<>();
    private final Consumer<String> warnings;

    PluginArguments(List<StrictFields> pluginConfig, Consumer<String> warnings) {
        this.warnings = warnings;
        for (StrictFields entry : pluginConfig) {
            String name = entry.withOnly("name", "args").requiredText("name");
            if (byPlugin.put(name, entry.child("args")) != null) {
                throw entry.fault("name", name + " has arguments twice");
            }
            List<String> fields = FIELDS.get(name);
            if (fields == null) {
                warnings.accept(ConfigurationReader.warning(
                        entry,
                        "Stowage knows no arguments of " + name + ", so they are left out"
                                + Suggestions.didYouMean(name, FIELDS.keySet())));
            } else {
                entry.child("args")
                        .withOnly(Stream.concat(fields.stream(), Stream.of("apiVersion", "kind"))
                                .toList());
            }
        }
    }

    private StrictFields of(String plugin) {
        return byPlugin.getOrDefault(plugin, StrictFields.open(null));
    }

    /** The filters that take arguments. */
    List<FilterPlugin> filters() {
        return List.of(
                ResourceArguments.filter(of("NodeResourcesFit")),
                addedAffinity().has(REQUIRED)
                        ? new NodeAffinity(new NodeSelector(
                                addedAffinity()
                                        .child(REQUIRED)
                                        .withOnly("nodeSelectorTerms")
                                        .children("nodeSelectorTerms")
                                        .stream()
                                        .map(PluginArguments::term)
                                        .toList()))
                        : new NodeAffinity());
    }

    List<ScorePlugin> scores() {
        StrictFields podAffinity = of("InterPodAffinity");
        return List.of(
                new TaintScore(),
                new NodeAffinityScore(addedAffinity().children(PREFERRED).stream()
                        .map(entry -> new NodeRules.Preference(
                                required(entry.withOnly("weight", "preference"), "weight", 100),
                                term(entry.child("preference"))))
                        .toList()),
                ResourceArguments.score(of("NodeResourcesFit").child("scoringStrategy")),
                spread(of("PodTopologySpread")),
                new PodAffinityScore(
                        podAffinity.integer("hardPodAffinityWeight", 0, 100).orElse(1),
                        podAffinity.isTrue("ignorePreferredTermsOfExistingPods")
                                ? PodAffinityScore.Scope.PODS_WITH_PREFERENCES
                                : PodAffinityScore.Scope.ALL_PODS),
                new BalancedAllocation(ResourceArguments.resources(of("NodeResourcesBalancedAllocation"), 1)),
                new ImageLocality(),
                new VolumeScore(volumeStrategy(of("VolumeBinding"))));
    }

    private static ScoringStrategy volumeStrategy(StrictFields args) {
        return args.has("shape")
                ? ResourceArguments.ratio(args)
                : new RequestedToCapacityRatio(
                        List.of(new RequestedToCapacityRatio.Point(0, 10), new RequestedToCapacityRatio.Point(100, 0)));
    }

    Profile.Preemption preemption() {
        StrictFields args = of("DefaultPreemption");
        int percentage = args.integer("minCandidateNodesPercentage", 0, 100).orElse(10);
        int absolute =
                args.integer("minCandidateNodesAbsolute", 0, Integer.MAX_VALUE).orElse(100);
        if (percentage == 0 && absolute == 0) {
            throw args.fault("minCandidateNodesAbsolute", "cannot be 0 when minCandidateNodesPercentage is 0 too");
        }
        return new Profile.Preemption(percentage, absolute);
    }

    private StrictFields addedAffinity() {
        return of("NodeAffinity").child("addedAffinity").withOnly(REQUIRED, PREFERRED);
    }

    private static NodeSelector.Term term(StrictFields term) {
        return term.withOnly("matchExpressions", "matchFields").convert(NodeSelectorTerm.class, Selectors::term);
    }

    private ScorePlugin spread(StrictFields args) {
        List<StrictFields> listed = args.children("defaultConstraints");
        if (args.oneOf("defaultingType", "System", "List").equals("List")) {
            return new SpreadScore(listed.stream().map(this::constraint).toList());
        }
        if (!listed.isEmpty()) {
            throw args.fault("defaultingType", "must be List when there are defaultConstraints");
        }
        return SpreadScore.SYSTEM_DEFAULTS;
    }

    boolean hasHardDefaultSpread() {
        return of("PodTopologySpread").children("defaultConstraints").stream().anyMatch(PluginArguments::isHard);
    }

    private static boolean isHard(StrictFields constraint) {
        return constraint
                .oneOf("whenUnsatisfiable", "DoNotSchedule", "ScheduleAnyway")
                .equals("DoNotSchedule");
    }

    private SpreadConstraint constraint(StrictFields entry) {
        if (entry.has("labelSelector")) {
            throw entry.fault("labelSelector", "must be left out, since each pod's own is worked out");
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

        if (entry.has("matchLabelKeys")) {
            warnings.accept(
                    ConfigurationReader.warning(entry, "the matchLabelKeys of a default constraint are left out"));
        }
        return new SpreadConstraint(
                entry.requiredText("topologyKey"),
                required(entry, "maxSkew", Integer.MAX_VALUE),
                1,
                Selector.NOTHING,
                isHard(entry),
                entry.oneOf("nodeAffinityPolicy", "Honor", "Ignore").equals("Honor"),
                entry.oneOf("nodeTaintsPolicy", "Ignore", "Honor").equals("Honor"));
    }

    private static int required(StrictFields entry, String field, int most) {
        return entry.integer(field, 1, most).orElseThrow(() -> entry.fault(field, "is required"));
    }
}
