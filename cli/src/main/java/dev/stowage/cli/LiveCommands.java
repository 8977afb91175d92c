package dev.stowage.cli;

import dev.stowage.controller.autoscaler.Autoscaler;
import dev.stowage.controller.internal.connection.Connections;
import dev.stowage.controller.internal.dump.ClusterDump;
import dev.stowage.controller.provider.ClusterApiProvider;
import dev.stowage.controller.provider.NodeProvider;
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
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Runs the commands that talk to a cluster. Every command's class is loaded at start-up, so only this one names the client. */
final class LiveCommands {
    private LiveCommands() {}

    static void dump(DumpCommand command, Console console) {
        try (KubernetesClient client = connect(command.connection.kubeconfig, command.connection.context)) {
            Consumer<String> notes = note -> {
                console.complain(note);
                console.err().flush();
            };
            Map<String, Integer> saved;
            try (ProgressLine progress = ProgressLine.on(console)) {
                ClusterDump dump = new ClusterDump(client, notes, progress);
                saved = command.file.toString().equals("-") ? dump.writeTo(console.out()) : save(dump, command.file);
            }
            if (console.out().checkError()) {
                throw new InputException("cannot write to standard output");
            }
            console.complain("saved "
                    + Phrases.count(
                            saved.values().stream().mapToInt(Integer::intValue).sum(), "object") + " from "
                    + client.getMasterUrl() + ", with " + Phrases.count(saved.getOrDefault("Node", 0), "node") + " and "
                    + Phrases.count(saved.getOrDefault("Pod", 0), "pod"));
        } catch (IOException problem) {
            throw new InputException("cannot write it: " + problem).at(command.file.toString());
        }
    }

    /** An earlier dump of the same name is replaced only by a whole one. */
    private static Map<String, Integer> save(ClusterDump dump, Path given) throws IOException {
        Path file = Files.exists(given) ? given.toRealPath() : given.toAbsolutePath();
        Path folder = file.getParent();
        if (folder == null || !Files.isDirectory(folder) || (Files.exists(file) && !Files.isRegularFile(file))) {
            throw new InputException("is not a file in a folder that exists").at(given.toString());
        }
        Path partial = Files.createTempFile(folder, ".stowage-", ".partial");
        partial.toFile().deleteOnExit();
        try {
            Map<String, Integer> saved;
            try (OutputStream bytes = Files.newOutputStream(partial);
                    Writer out = new BufferedWriter(new OutputStreamWriter(
                            given.toString().endsWith(".gz") ? new GZIPOutputStream(bytes) : bytes,
                            StandardCharsets.UTF_8))) {
                saved = dump.writeTo(out);
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            return saved;
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Runs until the process is told to end. */
    static int autoscale(AutoscaleCommand command, Console console) throws InterruptedException {
        ProviderOptions source = command.provider;
        source.check(command.act);
        Cluster declared = command.files.isEmpty()
                ? Cluster.of(List.of())
                : Cluster.loader().read(command.files, console.in());
        List<Declaration> groups = declared.declarations("NodeGroup");
        Settings settings = command.autoscaler.applyTo(command.scheduler.settings());
        Stream.concat(declared.warnings().stream(), command.scheduler.warnings().stream())
                .forEach(console::complain);
        console.err().flush();
        try (KubernetesClient client = connect(command.connection.kubeconfig, command.connection.context);
                KubernetesClient management = source.hasManagementCluster()
                        ? connect(
                                source.kubeconfig == null ? command.connection.kubeconfig : source.kubeconfig,
                                source.context)
                        : null) {
            NodeProvider provider = source.isClusterApi()
                    ? new ClusterApiProvider(
                            client, management == null ? client : management, source.namespace, source.clusterName)
                    : new TemplateNodeProvider(client, groups);
            Autoscaler.Builder builder =
                    Autoscaler.builder(client, groups, provider).settings(settings);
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

    private static KubernetesClient connect(@Nullable Path kubeconfig, @Nullable String context) {
        return kubeconfig == null ? Connections.fromEnvironment(context) : Connections.fromFile(kubeconfig, context);
    }
}
