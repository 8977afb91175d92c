package dev.stowage.cli;

import dev.stowage.cli.internal.document.Text;
import dev.stowage.estimator.Strategy;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Reads {@code first-fit} as {@code FIRST_FIT}. */
final class StrategyName implements CommandLine.ITypeConverter<Strategy> {
    @Override
    public Strategy convert(String given) {
        List<String> names = Stream.of(Strategy.values()).map(Text::flagValue).toList();
        if (!names.contains(given)) {
            throw new CommandLine.TypeConversionException('"' + given + "\" is not one of " + String.join(", ", names));
        }
        return Strategy.valueOf(given.toUpperCase(Locale.ROOT).replace('-', '_'));
    }
}
