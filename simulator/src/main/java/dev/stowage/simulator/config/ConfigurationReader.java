package dev.stowage.simulator.config;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.queue.QueueSettings;
import dev.stowage.snapshot.model.PodShape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Reads the top level of a KubeSchedulerConfiguration. */
final class ConfigurationReader {
    /** Those after the first five concern the scheduler as a process, and change no placement. */
    private static final List<String> FIELDS = List.of(
            "profiles",
            "percentageOfNodesToScore",
            "podInitialBackoffSeconds",
            "podMaxBackoffSeconds",
            "extenders",
            "parallelism",
            "leaderElection",
            "clientConnection",
            "enableProfiling",
            "enableContentionProfiling",
            "delayCacheUntilActive",
            "healthzBindAddress",
            "metricsBindAddress");

    private ConfigurationReader() {}

    static SchedulerConfiguration read(Section root) {
        root.withOnly(FIELDS);
        List<String> warnings = new ArrayList<>();
        List<FilterPlugin> extenders = new ArrayList<>();
        for (Section extender : root.get("extenders").items()) {
            if (extender.get("filterVerb").isPresent()) {
                extenders.add(ruleOf(extender));
            } else {
                warnings.add(extender.warning("extenders are not called, so its preferences among nodes are left out"));
            }
        }

        List<Section> listed = root.get("profiles").items();
        OptionalInt percentage = root.get("percentageOfNodesToScore").number(0, 100);
        Map<String, List<FilterPlugin>> filters = new HashMap<>();
        Map<String, Profile> profiles = new HashMap<>();
        for (Section profile : listed.isEmpty() ? List.of(Section.root(Map.of())) : listed) {
            ProfileReader reader = new ProfileReader(profile, warnings::add);
            Section named = profile.get("schedulerName");
            String name = named.isPresent() || listed.size() > 1 ? named.text() : PodShape.DEFAULT_SCHEDULER;
            if (filters.put(
                            name,
                            Stream.concat(reader.filters().stream(), extenders.stream())
                                    .toList())
                    != null) {
                throw named.fault("another profile is named " + name + " already");
            }
            profiles.put(name, reader.profile(percentage));
        }
        return new SchedulerConfiguration(
                SchedulerPluginRunner.withProfiles(filters),
                profiles,
                ProfileReader.withStrategy("LeastAllocated"),
                queueSettings(root),
                warnings);
    }

    /** An extender is asked about the pods that request one of its resources, or about all if it names none. */
    private static UnknownRule ruleOf(Section extender) {
        List<String> resources = extender.get("managedResources").items().stream()
                .map(resource -> resource.get("name").text())
                .toList();
        return new UnknownRule(
                "the filter of " + extender.path(),
                pod -> resources.isEmpty()
                        || resources.stream()
                                .anyMatch(name -> pod.shape().requests().get(name) > 0));
    }

    private static QueueSettings queueSettings(Section root) {
        Duration initial = seconds(root.get("podInitialBackoffSeconds"), QueueSettings.DEFAULT.initialBackoff());
        Duration max = seconds(root.get("podMaxBackoffSeconds"), QueueSettings.DEFAULT.maxBackoff());
        if (max.compareTo(initial) < 0) {
            throw root.get("podMaxBackoffSeconds")
                    .fault("is " + max.toSeconds() + ", but must be at least podInitialBackoffSeconds, "
                            + initial.toSeconds());
        }
        return QueueSettings.DEFAULT.withBackoff(initial, max);
    }

    private static Duration seconds(Section field, Duration fallback) {
        OptionalInt given = field.number(1, Integer.MAX_VALUE);
        return given.isPresent() ? Duration.ofSeconds(given.getAsInt()) : fallback;
    }
}
