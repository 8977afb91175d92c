package dev.stowage.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

@Command(
        name = "completion",
        description = "Prints a script that completes commands and flags in bash and zsh.",
        footerHeading = "%nExample:%n",
        footer = "  source <(stowage completion)")
final class CompletionCommand implements Runnable {
    @CommandLine.Spec
    @Nullable
    CommandSpec spec;

    @Override
    public void run() {
        CommandLine root = requireNonNull(spec).root().commandLine();
        root.getOut().print(AutoComplete.bash(root.getCommandName(), root));
    }
}
