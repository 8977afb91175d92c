package dev.stowage.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "dump",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Saves the fields that Stowage reads of a live cluster, and no others. It changes nothing.",
        footerHeading = "%nExamples:%n",
        footer = {"  stowage dump cluster.json.gz", "  stowage dump --context staging | stowage explain -"})
final class DumpCommand implements Callable<Integer> {
    @CommandLine.ParentCommand
    @Nullable
    Main main;

    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "Where to write the JSON, gzipped if the name ends in .gz. By default standard output.")
    Path file = Path.of("-");

    @Mixin
    ConnectionOptions connection = new ConnectionOptions();

    @Override
    public Integer call() {
        LiveCommands.dump(this, requireNonNull(main).console());
        return Main.ANSWERED;
    }
}
