package dev.stowage.cli;

import dev.stowage.estimator.Settings;
import dev.stowage.snapshot.model.InputException;
import java.time.Duration;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How the autoscaler decides, in {@code simulate} and {@code autoscale} alike. */
final class AutoscalerOptions {
    @Option(
            names = "--scan-interval",
            paramLabel = "TIME",
            converter = TimeSpan.class,
            description = "The time between two looks of the autoscaler. 10s by default.")
    Duration scanInterval = Settings.defaults().scanInterval();

    @Mixin
    PlanOptions planning = new PlanOptions();

    @Mixin
    LimitOptions limits = new LimitOptions();

    @Option(
            names = "--scale-down-enabled",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "Whether the autoscaler removes nodes. true by default.")
    boolean scalesDown = true;

    @Option(
            names = "--scale-down-unneeded-time",
            paramLabel = "TIME",
            converter = TimeSpan.class,
            description = "How long a node is unneeded before it goes. 10m by default.")
    Duration unneededTime = Settings.defaults().unneededTime();

    @Mixin
    EvictionOptions eviction = new EvictionOptions();

    Settings applyTo(Settings given) {
        Settings settings = eviction.applyTo(planning.applyTo(given, limits))
                .withScanInterval(aboveZero("--scan-interval", scanInterval))
                .withUnneededTime(unneededTime);
        return scalesDown ? settings : settings.withoutScaleDown();
    }

    static Duration aboveZero(String flag, Duration time) {
        if (time.isZero()) {
            throw new InputException(flag + ": \"0s\" is not a time above zero");
        }
        return time;
    }
}
