package dev.stowage.simulator.config;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.queue.QueueSettings;
import dev.stowage.snapshot.internal.convert.StrictFields;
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

    static SchedulerConfiguration read(StrictFields root) {
        root.withOnly(FIELDS);
        List<String> warnings = new ArrayList<>();
        List<FilterPlugin> extenders = new ArrayList<>();
        for (StrictFields extender : root.children("extenders")) {
            if (extender.has("filterVerb")) {
                extenders.add(ruleOf(extender));
            } else {
                warnings.add(
                        warning(extender, "extenders are not called, so its preferences among nodes are left out"));
            }
        }

        List<StrictFields> listed = root.children("profiles");
        OptionalInt percentage = root.integer("percentageOfNodesToScore", 0, 100);
        Map<String, List<FilterPlugin>> filters = new HashMap<>();
        Map<String, Profile> profiles = new HashMap<>();
        for (StrictFields profile : listed.isEmpty() ? List.of(StrictFields.open(Map.of())) : listed) {
            ProfileReader reader = new ProfileReader(profile, warnings::add);
            String name = profile.has("schedulerName") || listed.size() > 1
                    ? profile.requiredText("schedulerName")
                    : PodShape.DEFAULT_SCHEDULER;
            if (filters.put(
                            name,
                            Stream.concat(reader.filters().stream(), extenders.stream())
                                    .toList())
                    != null) {
                throw profile.fault("schedulerName", "another profile is named " + name + " already");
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
    private static UnknownRule ruleOf(StrictFields extender) {
        List<String> resources = extender.children("managedResources").stream()
                .map(resource -> resource.requiredText("name"))
                .toList();
        return new UnknownRule(
                "the filter of " + extender.path(),
                pod -> resources.isEmpty()
                        || resources.stream()
                                .anyMatch(name -> pod.shape().requests().get(name) > 0));
    }

    static String warning(StrictFields about, String problem) {
        return SchedulerConfiguration.KIND + ": " + about.path() + ": " + problem;
    }

    private static QueueSettings queueSettings(StrictFields root) {
        Duration initial = seconds(root, "podInitialBackoffSeconds", QueueSettings.DEFAULT.initialBackoff());
        Duration max = seconds(root, "podMaxBackoffSeconds", QueueSettings.DEFAULT.maxBackoff());
        if (max.compareTo(initial) < 0) {
            throw root.fault(
                    "podMaxBackoffSeconds",
                    "is " + max.toSeconds() + ", but must be at least podInitialBackoffSeconds, "
                            + initial.toSeconds());
        }
        return QueueSettings.DEFAULT.withBackoff(initial, max);
    }

    private static Duration seconds(StrictFields root, String field, Duration fallback) {
        OptionalInt given = root.integer(field, 1, Integer.MAX_VALUE);
        return given.isPresent() ? Duration.ofSeconds(given.getAsInt()) : fallback;
    }
}
