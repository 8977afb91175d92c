package dev.stowage.simulator.config;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.queue.QueueSettings;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.PodInfo;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.vavr.Lazy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A scheduler's profiles and queue settings. Immutable. */
public final class SchedulerConfiguration {
    /** The kind of object that holds one. */
    public static final String KIND = "KubeSchedulerConfiguration";

    /** The profiles by {@code schedulerName}, and the one for any other name. */
    private record Profiles(Map<String, Profile> named, Profile fallback) {
        Profiles with(Profile.Score score) {
            Map<String, Profile> extended = new HashMap<>(named);
            extended.replaceAll((name, profile) -> profile.with(score));
            return new Profiles(extended, fallback.with(score));
        }
    }

    private final SchedulerPluginRunner runner;

    /** Lazy, since only a question about scores or preemption needs them. */
    private final Lazy<Profiles> profiles;

    private final QueueSettings queueSettings;
    private final List<String> warnings;

    SchedulerConfiguration(
            SchedulerPluginRunner runner,
            Map<String, Profile> profiles,
            Profile fallback,
            QueueSettings queueSettings,
            List<String> warnings) {
        this(runner, Lazy.of(() -> new Profiles(Map.copyOf(profiles), fallback)), queueSettings, warnings);
    }

    private SchedulerConfiguration(
            SchedulerPluginRunner runner, Lazy<Profiles> profiles, QueueSettings queueSettings, List<String> warnings) {
        this.runner = runner;
        this.profiles = profiles;
        this.queueSettings = queueSettings;
        this.warnings = List.copyOf(warnings);
    }

    /** kube-scheduler's defaults. GKE's {@code optimize-utilization} profile is there too, and prefers full nodes. */
    public static SchedulerConfiguration defaults() {
        return new SchedulerConfiguration(
                SchedulerPluginRunner.withDefaultPlugins(),
                Lazy.of(() -> new Profiles(
                        Map.of("gke.io/optimize-utilization-scheduler", ProfileReader.withStrategy("MostAllocated")),
                        ProfileReader.withStrategy("LeastAllocated"))),
                QueueSettings.DEFAULT,
                List.of());
    }

    /**
     * Reads a KubeSchedulerConfiguration.
     *
     * @throws InputException with the field at fault; the caller knows the file
     */
    public static SchedulerConfiguration of(GenericKubernetesResource object) {
        try {
            if (!KIND.equals(object.getKind())) {
                throw new InputException("must be " + KIND + ", not " + object.getKind()).inField("kind");
            }
            return ConfigurationReader.read(StrictFields.open(object.getAdditionalProperties()));
        } catch (InputException problem) {
            throw problem.inObject(KIND);
        }
    }

    /**
     * Reads a file that holds one KubeSchedulerConfiguration.
     *
     * @throws InputException with the file and the field at fault
     */
    public static SchedulerConfiguration read(Path file) {
        List<SchedulerConfiguration> found = Collections.synchronizedList(new ArrayList<>());
        DumpReader.read(List.of(file), System.in, (object, origin) -> {
            if (object instanceof GenericKubernetesResource generic && KIND.equals(generic.getKind())) {
                found.add(of(generic));
            }
        });
        if (found.size() != 1) {
            throw new InputException("must hold one " + KIND + " of kubescheduler.config.k8s.io/v1, but has "
                            + (found.isEmpty() ? "none" : found.size()))
                    .at(file.toString());
        }
        return found.get(0);
    }

    /** The profiles' filters. */
    public SchedulerPluginRunner runner() {
        return runner;
    }

    /** The profile of the pod's scheduler, or the default one if there is none of that name. */
    public Profile profileFor(PodInfo pod) {
        Profiles all = profiles.get();
        return all.named().getOrDefault(pod.shape().schedulerName(), all.fallback());
    }

    public QueueSettings queueSettings() {
        return queueSettings;
    }

    /** A sentence for each setting that Stowage cannot honour. */
    public List<String> warnings() {
        return warnings;
    }

    /** This configuration with other filters, such as {@code runner().with(myFilter)}. */
    public SchedulerConfiguration withRunner(SchedulerPluginRunner changed) {
        return new SchedulerConfiguration(changed, profiles, queueSettings, warnings);
    }

    /** This configuration with one more score plugin in every profile. */
    public SchedulerConfiguration withScore(ScorePlugin plugin, int weight) {
        if (weight < 1) {
            throw new IllegalArgumentException("the weight of " + plugin.name() + " must be at least 1, not " + weight);
        }
        Profile.Score score = new Profile.Score(plugin, weight);
        return new SchedulerConfiguration(runner, profiles.map(all -> all.with(score)), queueSettings, warnings);
    }

    public SchedulerConfiguration withQueueSettings(QueueSettings changed) {
        return new SchedulerConfiguration(runner, profiles, changed, warnings);
    }
}
