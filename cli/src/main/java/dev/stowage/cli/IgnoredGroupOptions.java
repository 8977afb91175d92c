package dev.stowage.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Lets a question that knows no node groups take their options, so that a script can give all commands the same flags. */
final class IgnoredGroupOptions {
    @Option(
            names = {"--group-label", "--catalogue", "--catalog", "--cloud", "--startup-taint", "--status-taint"},
            hidden = true)
    List<String> ignored = new ArrayList<>();
}
