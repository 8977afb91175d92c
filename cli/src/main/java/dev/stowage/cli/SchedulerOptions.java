package dev.stowage.cli;

import dev.stowage.estimator.Settings;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which scheduler to model. */
final class SchedulerOptions {
    @Option(
            names = "--scheduler-config",
            paramLabel = "FILE",
            description = "A KubeSchedulerConfiguration, if the cluster's is not the default one.")
    @Nullable
    Path file;

    @Option(
            names = "--assume-packed",
            description =
                    "Takes it that pods land where they are packed, and skips the check against the scheduler's own choices.")
    boolean assumePacked;

    @Option(
            names = "--max-node-provision-time",
            paramLabel = "TIME",
            converter = TimeSpan.class,
            description = "How long a new node may take to be usable. 15m by default.")
    Duration provisionTime = Settings.defaults().provisionTime();

    private @Nullable SchedulerConfiguration configuration;

    /** A configuration among the input files counts, unless {@code --scheduler-config} names another. */
    void takeFrom(Cluster cluster) {
        if (file == null) {
            cluster.declarations(SchedulerConfiguration.KIND).forEach(declared -> {
                try {
                    configuration = SchedulerConfiguration.of(declared.object());
                } catch (InputException problem) {
                    throw problem.at(declared.location());
                }
            });
        }
    }

    private SchedulerConfiguration configuration() {
        if (configuration == null) {
            configuration = file == null ? SchedulerConfiguration.defaults() : SchedulerConfiguration.read(file);
        }
        return configuration;
    }

    Settings settings() {
        Settings settings = Settings.defaults()
                .withScheduler(configuration())
                .withProvisionTime(AutoscalerOptions.aboveZero("--max-node-provision-time", provisionTime));
        return assumePacked ? settings.assumePacked() : settings;
    }

    List<String> warnings() {
        return configuration().warnings();
    }
}
