package dev.stowage.cli;

import dev.stowage.estimator.internal.Durations;
import dev.stowage.snapshot.model.InputException;
import java.time.Duration;
import picocli.CommandLine;

/** Reads {@code 1h30m}. */
final class TimeSpan implements CommandLine.ITypeConverter<Duration> {
    @Override
    public Duration convert(String given) {
        try {
            return Durations.parse(given);
        } catch (InputException problem) {
            throw new CommandLine.TypeConversionException(String.valueOf(problem.getMessage()));
        }
    }
}
