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
        for (Section extender : root.get("extenders").items()) {
            warnings.add(extender.warning(
                    "extenders are not called, so a pod may be said to fit where this one refuses it"));
        }
        List<Section> listed = root.get("profiles").items();
        OptionalInt percentage = root.get("percentageOfNodesToScore").number(0, 100);
        Map<String, List<FilterPlugin>> filters = new HashMap<>();
        Map<String, Profile> profiles = new HashMap<>();
        for (Section profile : listed.isEmpty() ? List.of(Section.root(Map.of())) : listed) {
            ProfileReader reader = new ProfileReader(profile, warnings::add);
            Section named = profile.get("schedulerName");
            String name = named.isPresent() || listed.size() > 1 ? named.text() : PodShape.DEFAULT_SCHEDULER;
            if (filters.put(name, reader.filters()) != null) {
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
