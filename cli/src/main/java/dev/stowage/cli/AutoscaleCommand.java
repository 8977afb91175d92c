package dev.stowage.cli;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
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
        description =
                "Follows a live cluster, and reports the nodes to add and remove. With --act it does so, as Node objects without machines, for test clusters.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  stowage autoscale groups.yaml",
            "  stowage autoscale groups.yaml --context test --act --scale-down-unneeded-time 1m"
        })
final class AutoscaleCommand implements Callable<Integer> {
    private static final Pattern TIME = Pattern.compile("(\\d{1,6})(ms|s|m|h)");
    private static final Pattern ADDRESS = Pattern.compile("\\[?([^\\[\\]]+?)]?:(\\d{1,5})");
    private static final Pattern LEASE = Pattern.compile("[a-z0-9-]+/[a-z0-9.-]+");
    private static final int LAST_PORT = 65_535;

    @CommandLine.ParentCommand
    @Nullable
    Main main;

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "The NodeGroup objects to manage.")
    List<Path> files = List.of();

    @Mixin
    ConnectionOptions connection = new ConnectionOptions();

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

    @Option(
            names = "--scan-interval",
            paramLabel = "TIME",
            description = "The pause between two loops. 10s by default.")
    @Nullable
    String interval;

    @Option(
            names = "--scale-down-unneeded-time",
            paramLabel = "TIME",
            description = "How long a node must be unneeded before it goes. 10m by default.")
    @Nullable
    String unneededTime;

    @Option(
            names = "--max-node-provision-time",
            paramLabel = "TIME",
            description = "How long a new node may take to be usable. 15m by default.")
    @Nullable
    String provisionTime;

    @Mixin
    SchedulerOptions scheduler = new SchedulerOptions();

    @Mixin
    PlanOptions planning = new PlanOptions();

    @Mixin
    LimitOptions limits = new LimitOptions();

    @Mixin
    EvictionOptions eviction = new EvictionOptions();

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

    static Optional<Duration> time(String flag, @Nullable String given) {
        return Optional.ofNullable(given).map(text -> {
            Matcher parts = TIME.matcher(text);
            long amount = parts.matches() ? Long.parseLong(parts.group(1)) : 0;
            if (amount == 0) {
                throw new InputException(
                        flag + ": \"" + text + "\" is not a time above zero, such as 500ms, 30s, 10m or 1h");
            }
            return switch (parts.group(2)) {
                case "ms" -> Duration.ofMillis(amount);
                case "s" -> Duration.ofSeconds(amount);
                case "m" -> Duration.ofMinutes(amount);
                default -> Duration.ofHours(amount);
            };
        });
    }
}
