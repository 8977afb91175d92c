package dev.stowage.simulator.config;

import static java.util.Objects.requireNonNull;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.snapshot.internal.convert.StrictFields;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads one profile: builds the built-in plugins with its arguments, and picks those that it enables. */
final class ProfileReader {
    private static final String PREEMPTION = "DefaultPreemption";
    private static final List<String> ALWAYS_ON = List.of("SchedulingGates", "PrioritySort", "DefaultBinder");
    private static final Map<String, Integer> WEIGHTS =
            Map.of("TaintToleration", 3, "NodeAffinity", 2, "PodTopologySpread", 2, "InterPodAffinity", 2);

    private final StrictFields profile;
    private final PluginArguments arguments;
    private final PluginSets sets;
    private final Map<String, FilterPlugin> filters = new LinkedHashMap<>();
    private final Map<String, ScorePlugin> scores = new LinkedHashMap<>();

    ProfileReader(StrictFields profile, Consumer<String> warnings) {
        this.profile = profile.withOnly("schedulerName", "percentageOfNodesToScore", "plugins", "pluginConfig");
        arguments = new PluginArguments(profile.children("pluginConfig"), warnings);
        Stream.concat(SchedulerPluginRunner.withDefaultPlugins().filters().stream(), arguments.filters().stream())
                .forEach(filter -> filters.put(filter.name(), filter));
        arguments.scores().forEach(score -> scores.put(score.name(), score));
        Map<String, Integer> defaults = new LinkedHashMap<>();
        Stream.of(filters.keySet(), scores.keySet(), Set.of(PREEMPTION), ALWAYS_ON)
                .flatMap(Collection::stream)
                .forEach(name -> defaults.put(name, WEIGHTS.getOrDefault(name, 1)));
        sets = new PluginSets(profile.child("plugins"), defaults);
        sets.check(filters.keySet(), scores.keySet(), warnings);
    }

    /** The default profile, with this type of scoring strategy. */
    static Profile withStrategy(String type) {
        Map<String, ?> fit =
                Map.of("name", "NodeResourcesFit", "args", Map.of("scoringStrategy", Map.of("type", type)));
        return new ProfileReader(StrictFields.open(Map.of("pluginConfig", List.of(fit))), warning -> {})
                .profile(OptionalInt.empty());
    }

    List<FilterPlugin> filters() {
        List<FilterPlugin> all = new ArrayList<>();
        sets.at("filter", filters.keySet()).keySet().forEach(name -> all.add(requireNonNull(filters.get(name))));
        sets.unknownFilters().forEach(name -> all.add(new UnknownRule("the plugin " + name, pod -> true)));
        if (arguments.hasHardDefaultSpread()) {
            all.add(new UnknownRule(
                    "a default spread constraint with DoNotSchedule",
                    pod -> pod.shape().podRules().spread().isEmpty() && !pod.isDaemon()));
        }
        return all;
    }

    /** The profile's own percentage, if it has one, replaces that of the whole configuration. Zero means adaptive. */
    Profile profile(OptionalInt sharedPercentage) {
        int percentage = profile.integer("percentageOfNodesToScore", 0, 100).orElse(sharedPercentage.orElse(0));
        Profile.Preemption preemption = arguments.preemption();
        boolean preempts = !sets.at("postFilter", Set.of(PREEMPTION)).isEmpty();
        return new Profile(
                sets.at("score", scores.keySet()).entrySet().stream()
                        .map(entry -> new Profile.Score(requireNonNull(scores.get(entry.getKey())), entry.getValue()))
                        .toList(),
                percentage == 0 ? OptionalInt.empty() : OptionalInt.of(percentage),
                preempts ? Optional.of(preemption) : Optional.empty());
    }
}
