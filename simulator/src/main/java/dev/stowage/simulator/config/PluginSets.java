package dev.stowage.simulator.config;

import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.convert.StrictFields;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A profile's {@code plugins}: which run at each extension point, in which order and with which weights. */
final class PluginSets {
    private static final String ALL = "*";
    private static final String MULTI_POINT = "multiPoint";
    private static final List<String> POINTS = List.of(
            MULTI_POINT,
            "preEnqueue",
            "queueSort",
            "preFilter",
            "filter",
            "postFilter",
            "podGroupPostFilter",
            "preScore",
            "score",
            "reserve",
            "permit",
            "preBind",
            "bind",
            "postBind",
            "placementGenerate",
            "placementScore");

    /** The points at which a plugin can keep a pod from a node. */
    private static final List<String> REFUSING_POINTS =
            List.of(MULTI_POINT, "preEnqueue", "preFilter", "filter", "reserve", "permit");

    private final StrictFields plugins;
    private final Set<String> known;
    private final Map<String, Integer> multiPoint;

    /** Starts from the default plugins with their weights. */
    PluginSets(StrictFields plugins, Map<String, Integer> defaults) {
        this.plugins = plugins.withOnly(POINTS);
        known = defaults.keySet();
        multiPoint = new LinkedHashMap<>(defaults);
        multiPoint.keySet().removeIf(name -> isDisabled(MULTI_POINT, name));
        multiPoint.putAll(enabled(MULTI_POINT));
    }

    /** The plugins at a point, of those that can serve it. One that the point itself lists again moves to the front. */
    Map<String, Integer> at(String point, Set<String> able) {
        Map<String, Integer> own = enabled(point);
        Map<String, Integer> inherited = new LinkedHashMap<>(multiPoint);
        inherited.keySet().removeIf(name -> isDisabled(point, name));
        Map<String, Integer> all = new LinkedHashMap<>(own);
        all.keySet().retainAll(inherited.keySet());
        inherited.forEach(all::putIfAbsent);
        own.forEach(all::putIfAbsent);
        all.keySet().retainAll(able);
        return all;
    }

    /** The plugins that Stowage lacks and that may refuse pods. */
    List<String> unknownFilters() {
        return REFUSING_POINTS.stream()
                .flatMap(point -> enabled(point).keySet().stream())
                .filter(name -> !known.contains(name))
                .distinct()
                .toList();
    }

    /** Reports the plugins that Stowage lacks, and the parts of those that it has that cannot be switched off alone. */
    void check(Set<String> filters, Set<String> scores, Consumer<String> warnings) {
        for (String point : POINTS) {
            for (StrictFields entry : entries(point, "enabled")) {
                String name = entry.requiredText("name");
                if (!known.contains(name)) {
                    warnings.accept(ConfigurationReader.warning(
                            entry,
                            "Stowage has no plugin " + name
                                    + (REFUSING_POINTS.contains(point)
                                            ? ", so the profile's pods are not evaluated"
                                            : ", so answers leave it out")
                                    + Suggestions.didYouMean(name, known)));
                } else if ((point.equals("filter") && !filters.contains(name))
                        || (point.equals("score") && !scores.contains(name))) {
                    warnings.accept(ConfigurationReader.warning(
                            entry, "Stowage has no " + point + " of " + name + ", so it is left out"));
                }
            }
            Set<String> running = switch (point) {
                case MULTI_POINT, "preEnqueue" -> Set.of("SchedulingGates");
                case "preFilter", "reserve" -> at("filter", filters).keySet();
                case "preScore" -> at("score", scores).keySet();
                default -> Set.of();
            };
            for (StrictFields entry : entries(point, "disabled")) {
                String name = entry.requiredText("name");
                if (!name.equals(ALL) && !known.contains(name)) {
                    warnings.accept(ConfigurationReader.warning(
                            entry,
                            "Stowage has no plugin " + name + " to disable" + Suggestions.didYouMean(name, known)));
                } else if (running.stream()
                        .anyMatch(other -> (name.equals(ALL) || name.equals(other))
                                && !enabled(point).containsKey(other))) {
                    warnings.accept(ConfigurationReader.warning(
                            entry,
                            running.contains("SchedulingGates")
                                    ? "scheduling gates always hold their pods back"
                                    : "a plugin's " + point + " cannot be switched off alone, so it still runs"));
                }
            }
        }
    }

    private Map<String, Integer> enabled(String point) {
        Map<String, Integer> weights = new LinkedHashMap<>();
        for (StrictFields entry : entries(point, "enabled")) {
            int weight = entry.integer("weight", 0, Integer.MAX_VALUE).orElse(1);
            if (weights.put(entry.requiredText("name"), Math.max(1, weight)) != null) {
                throw entry.fault("name", entry.requiredText("name") + " is enabled twice");
            }
        }
        return weights;
    }

    private boolean isDisabled(String point, String name) {
        return entries(point, "disabled").stream()
                .map(entry -> entry.requiredText("name"))
                .anyMatch(disabled -> disabled.equals(name) || disabled.equals(ALL));
    }

    private List<StrictFields> entries(String point, String list) {
        return plugins.child(point).withOnly("enabled", "disabled").children(list).stream()
                .map(entry -> entry.withOnly("name", "weight"))
                .toList();
    }
}
