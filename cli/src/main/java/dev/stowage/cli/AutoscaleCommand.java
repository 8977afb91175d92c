package dev.stowage.cli;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "autoscale",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Follows a live cluster, and reports the nodes to add and remove. With --act it does so.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  stowage autoscale --provider cluster-api",
            "  stowage autoscale --provider cluster-api --act --listen 0.0.0.0:8085",
            "  stowage autoscale groups.yaml --context test --provider node-objects --act"
        })
final class AutoscaleCommand implements Callable<Integer> {
    private static final Pattern ADDRESS = Pattern.compile("\\[?([^\\[\\]]+?)]?:(\\d{1,5})");
    private static final Pattern LEASE = Pattern.compile("[a-z0-9-]+/[a-z0-9.-]+");
    private static final int LAST_PORT = 65_535;

    @CommandLine.ParentCommand
    @Nullable
    Main main;

    @Parameters(
            paramLabel = "FILE",
            arity = "0..*",
            description =
                    "The NodeGroup objects to manage. Cluster API needs none, and takes prices and priorities from those that it is given.")
    List<Path> files = List.of();

    @Mixin
    ConnectionOptions connection = new ConnectionOptions();

    @Mixin
    ProviderOptions provider = new ProviderOptions();

    @Option(names = "--act", description = "Adds and removes nodes. Without it nothing is written to the cluster.")
    boolean act;

    @Option(
            names = "--lease",
            paramLabel = "NS/NAME",
            description = "The Lease to hold while acting. stowage/stowage by default.")
    String lease = "stowage/stowage";

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Serves /metrics, /healthz and /readyz here. By default nothing is served.")
    @Nullable
    String listen;

    @Mixin
    SchedulerOptions scheduler = new SchedulerOptions();

    @Mixin
    AutoscalerOptions autoscaler = new AutoscalerOptions();

    @Override
    public Integer call() throws InterruptedException {
        return LiveCommands.autoscale(this, requireNonNull(main).console());
    }

    ObjectKey leaseName() {
        if (!LEASE.matcher(lease).matches()) {
            throw new InputException("--lease: \"" + lease + "\" is not NAMESPACE/NAME");
        }
        return ObjectKey.parse(lease);
    }

    Optional<InetSocketAddress> address() {
        return Optional.ofNullable(listen).map(text -> {
            Matcher parts = ADDRESS.matcher(text);
            if (!parts.matches() || Integer.parseInt(parts.group(2)) > LAST_PORT) {
                throw new InputException("--listen: \"" + text + "\" is not HOST:PORT, such as 127.0.0.1:8085");
            }
            return new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
        });
    }
}
