package dev.stowage.cli;

import dev.stowage.controller.autoscaler.Autoscaler;
import dev.stowage.controller.internal.connection.Connections;
import dev.stowage.controller.internal.dump.ClusterDump;
import dev.stowage.controller.provider.TemplateNodeProvider;
import dev.stowage.estimator.Settings;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Runs the commands that talk to a cluster. Every command's class is loaded at start-up, so only this one names the client. */
final class LiveCommands {
    private LiveCommands() {}

    static void dump(DumpCommand command, Console console) {
        try (KubernetesClient client = connect(command.connection)) {
            ClusterDump dump = new ClusterDump(client);
            ClusterDump.Summary summary =
                    command.file.toString().equals("-") ? dump.writeTo(console.out()) : save(dump, command.file);
            if (console.out().checkError()) {
                throw new InputException("cannot write to standard output");
            }
            summary.warnings().forEach(console::complain);
            console.complain(
                    "saved " + Phrases.count(summary.objects().values().sum().intValue(), "object") + " from "
                            + client.getMasterUrl() + ", with "
                            + Phrases.count(summary.objects().getOrElse("Node", 0), "node") + " and "
                            + Phrases.count(summary.objects().getOrElse("Pod", 0), "pod"));
        } catch (IOException problem) {
            throw new InputException("cannot write it: " + problem).at(command.file.toString());
        }
    }

    /** An earlier dump of the same name is replaced only by a whole one. */
    private static ClusterDump.Summary save(ClusterDump dump, Path given) throws IOException {
        Path file = Files.exists(given) ? given.toRealPath() : given.toAbsolutePath();
        Path folder = file.getParent();
        if (folder == null || !Files.isDirectory(folder) || (Files.exists(file) && !Files.isRegularFile(file))) {
            throw new InputException("is not a file in a folder that exists").at(given.toString());
        }
        Path partial = Files.createTempFile(folder, ".stowage-", ".partial");
        partial.toFile().deleteOnExit();
        try {
            ClusterDump.Summary summary;
            try (OutputStream bytes = Files.newOutputStream(partial);
                    Writer out = new BufferedWriter(new OutputStreamWriter(
                            given.toString().endsWith(".gz") ? new GZIPOutputStream(bytes) : bytes,
                            StandardCharsets.UTF_8))) {
                summary = dump.writeTo(out);
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            return summary;
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Runs until the process is told to end. */
    static int autoscale(AutoscaleCommand command, Console console) throws InterruptedException {
        Cluster declared = Cluster.loader().read(command.files, console.in());
        List<Declaration> groups = declared.declarations("NodeGroup");
        Settings settings = command.autoscaler.applyTo(command.scheduler.settings());
        Stream.concat(declared.warnings().stream(), command.scheduler.warnings().stream())
                .forEach(console::complain);
        console.err().flush();
        try (KubernetesClient client = connect(command.connection)) {
            Autoscaler.Builder builder = Autoscaler.builder(client, groups, new TemplateNodeProvider(client, groups))
                    .settings(settings);
            command.address().ifPresent(builder::listeningOn);
            ObjectKey lease = command.leaseName();
            try (Autoscaler autoscaler = (command.act ? builder.acting(lease) : builder).start()) {
                AtomicBoolean toldToEnd = new AtomicBoolean();
                Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                    toldToEnd.set(true);
                    autoscaler.close();
                }));
                autoscaler.join();
                return toldToEnd.get() ? Main.ANSWERED : Main.BUG;
            }
        }
    }

    private static KubernetesClient connect(ConnectionOptions options) {
        return options.kubeconfig == null
                ? Connections.fromEnvironment(options.context)
                : Connections.fromFile(options.kubeconfig, options.context);
    }
}
