package dev.stowage.cli;

import dev.stowage.estimator.Settings;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.config.SchedulerConfiguration;
import io.vavr.Lazy;
import java.nio.file.Path;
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

    private final Lazy<SchedulerConfiguration> configuration =
            Lazy.of(() -> file == null ? SchedulerConfiguration.defaults() : SchedulerConfiguration.read(file));

    SchedulerConfiguration configuration() {
        return configuration.get();
    }

    Settings settings() {
        return Settings.defaults().withScheduler(configuration());
    }

    SchedulerPluginRunner runner() {
        return configuration().runner();
    }

    List<String> warnings() {
        return configuration().warnings();
    }
}
