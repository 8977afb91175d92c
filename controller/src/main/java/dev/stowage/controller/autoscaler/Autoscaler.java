package dev.stowage.controller.autoscaler;

import dev.stowage.controller.internal.connection.Connections;
import dev.stowage.controller.live.ClusterWatch;
import dev.stowage.controller.live.LiveSnapshot;
import dev.stowage.controller.provider.NodeProvider;
import dev.stowage.estimator.Settings;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.vavr.collection.Vector;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps node groups the size that a live cluster needs, on a thread of its own. Any thread may close it.
 *
 * <ul>
 *   <li>It only reports, in its log and metrics, unless it is built to {@linkplain Builder#acting act}. Then it writes only while it holds the Lease.
 *   <li>It decides nothing before its informers have synced.
 *   <li>It touches no node but the provider's machines in the groups that are declared, or that the provider finds.
 *   <li>What it has begun is recorded by the provider and in taints, so it may be killed at any moment.
 * </ul>
 */
public final class Autoscaler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Autoscaler.class);
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(10);

    /** Gathers an autoscaler's settings. It belongs to one thread. */
    public static final class Builder {
        private final KubernetesClient client;
        private final List<Declaration> nodeGroups;
        private final NodeProvider provider;
        private Settings settings = Settings.defaults();
        private @Nullable ObjectKey lease;
        private @Nullable InetSocketAddress address;

        private Builder(KubernetesClient client, List<Declaration> nodeGroups, NodeProvider provider) {
            this.client = client;
            this.nodeGroups = List.copyOf(nodeGroups);
            this.provider = provider;
        }

        /** Adds and removes nodes, and records Events, whenever it holds the Lease of this name. */
        public Builder acting(ObjectKey leaseName) {
            lease = leaseName;
            return this;
        }

        /** The scheduler to model, the limits, the eviction rules and the times. By default those of a simulation. */
        public Builder settings(Settings chosen) {
            settings = chosen;
            return this;
        }

        /** Serves {@code /metrics}, {@code /healthz} and {@code /readyz} here. By default nothing is served. */
        public Builder listeningOn(InetSocketAddress chosen) {
            address = chosen;
            return this;
        }

        /**
         * Starts the autoscaler, and returns at once.
         *
         * @throws InputException if there is no group, or one is not valid, or the address cannot be bound
         */
        public Autoscaler start() {
            if (!provider.findsItsGroups()) {
                DeclaredGroups.check(nodeGroups);
            }
            Autoscaler autoscaler = new Autoscaler(this);
            autoscaler.thread.start();
            return autoscaler;
        }
    }

    private final KubernetesClient client;
    private final NodeProvider provider;
    private final Settings settings;
    private final @Nullable ObjectKey lease;
    private final LiveSnapshot live;
    private final GroupFeed groupFeed;
    private final Metrics metrics = new Metrics();
    private final @Nullable StatusServer server;
    private final Thread thread = new Thread(this::run, "stowage-autoscaler");
    private final CountDownLatch closing = new CountDownLatch(1);
    private volatile boolean synced;
    private volatile Instant lastSuccess = Instant.now();
    private Vector<String> warnings = Vector.empty();
    private String lastFailure = "";

    private Autoscaler(Builder parts) {
        client = parts.client;
        provider = parts.provider;
        settings = parts.settings;
        lease = parts.lease;
        live = new LiveSnapshot(
                provider.findsItsGroups() ? List.of() : parts.nodeGroups, settings.runner(), InstantSource.system());
        groupFeed = new GroupFeed(live, parts.nodeGroups);
        server = parts.address == null ? null : new StatusServer(parts.address, metrics, this::isHealthy, () -> synced);
    }

    /** The client stays the caller's to close, after the autoscaler. */
    public static Builder builder(KubernetesClient client, List<Declaration> nodeGroups, NodeProvider provider) {
        return new Builder(client, nodeGroups, provider);
    }

    /** Where the metrics are served, with the port that was chosen if 0 was asked for. */
    public Optional<InetSocketAddress> address() {
        return Optional.ofNullable(server).map(StatusServer::address);
    }

    /** Waits until the autoscaler has stopped, which it does when it is closed, or on an {@link Error}. */
    public void join() throws InterruptedException {
        thread.join();
    }

    private boolean isHealthy() {
        return thread.isAlive()
                && Instant.now()
                        .isBefore(lastSuccess.plus(settings.scanInterval()).plus(LONGEST_SILENCE));
    }

    private void run() {
        try (ClusterWatch watch = ClusterWatch.start(client, live)) {
            while (!synced && closing.getCount() > 0) {
                synced = watch.awaitSync(Duration.ofMillis(200));
            }
            ApiServer api = new KubernetesApi(client, watch::uidOf, settings.scanInterval());
            while (closing.getCount() > 0) {
                if (lease == null) {
                    LOG.info("in sync with {}; only reporting", client.getMasterUrl());
                    report(api);
                } else {
                    serveOneTerm(api, lease);
                }
            }
        } catch (InterruptedException stop) {
            Thread.currentThread().interrupt();
        }
    }

    private void report(ApiServer api) throws InterruptedException {
        Loop loop = newLoop(api, () -> false);
        do {
            decide(loop);
        } while (rest());
    }

    private void serveOneTerm(ApiServer api, ObjectKey leaseName) throws InterruptedException {
        try (Election election = new Election(client, leaseName)) {
            Loop loop = newLoop(api, () -> election.isLeading() && closing.getCount() > 0);
            do {
                boolean isLeading = election.isLeading();
                metrics.leader.set(isLeading ? 1 : 0);
                if (isLeading) {
                    decide(loop);
                } else {
                    lastSuccess = Instant.now();
                }
            } while (rest() && !election.isOver());
        }
    }

    private Loop newLoop(ApiServer api, BooleanSupplier mayAct) {
        return new Loop(
                live,
                groupFeed,
                settings,
                provider,
                new Actions(provider, api, mayAct, metrics),
                InstantSource.system());
    }

    private void decide(Loop loop) {
        try {
            Vector<String> before = warnings;
            warnings = metrics.loopSeconds.time(loop::runOnce);
            warnings.removeAll(before).forEach(warning -> LOG.warn("{}", warning));
            lastSuccess = Instant.now();
            lastFailure = "";
        } catch (KubernetesClientException | InputException problem) {
            metrics.errors.inc();
            String cause = Connections.describe(problem);
            if (!cause.equals(lastFailure)) {
                LOG.warn("the loop failed, and will be tried again: {}", cause);
            }
            lastFailure = cause;
        } catch (RuntimeException problem) {
            metrics.errors.inc();
            LOG.error("the loop failed, and will be tried again", problem);
        }
    }

    /** Pauses, and says whether to go on. */
    private boolean rest() throws InterruptedException {
        return !closing.await(settings.scanInterval().toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Lets the write that is under way end, gives up the Lease and stops. */
    @Override
    public void close() {
        closing.countDown();
        try {
            thread.join();
        } catch (InterruptedException impatient) {
            Thread.currentThread().interrupt();
        }
        if (server != null) {
            server.close();
        }
    }
}
