package dev.stowage.cli;

import dev.stowage.simulator.SchedulerPluginRunner;
import java.util.List;
import picocli.CommandLine.Command;

/** Which scheduler to model. */
@Command
final class SchedulerOptions {
    SchedulerPluginRunner runner() {
        return SchedulerPluginRunner.withDefaultPlugins();
    }

    List<String> warnings() {
        return List.of();
    }
}
