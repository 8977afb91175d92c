package dev.stowage.cli;

import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Asks the main questions about the examples, so that the launcher can put the classes which they load into its class-data archive. */
final class ArchiveTraining {
    /** The examples are all YAML. */
    private static final String JSON =
            "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [{\"apiVersion\": \"v1\", \"kind\": \"Namespace\", \"metadata\": {\"name\": \"a\"}}]}";

    private ArchiveTraining() {}

    /** Takes the folder of the examples. */
    public static void main(String[] arguments) {
        statuses(Path.of(arguments[0]));
    }

    static List<Integer> statuses(Path examples) {
        String karpenter = examples.resolve("karpenter") + "/";
        return List.of(
                run("estimate", examples.resolve("gpu").toString(), "-"),
                run("optimize", examples.resolve("oversized").toString(), "--group", "batch"),
                run(
                        "plan",
                        karpenter + "cluster.yaml",
                        karpenter + "release.yaml",
                        "--catalogue",
                        karpenter + "prices.csv",
                        "-o",
                        "json"));
    }

    private static int run(String... arguments) {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        return Main.run(
                new Console(new ByteArrayInputStream(JSON.getBytes(StandardCharsets.UTF_8)), nowhere, nowhere),
                arguments);
    }
}
