package dev.stowage.controller.autoscaler;

import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One bid for the Lease, and the term that follows it. Safe for several threads. */
final class Election implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Election.class);

    private final CompletableFuture<?> term;
    private volatile boolean elected;

    /** Each bid has an identity of its own, so that a Lease which this process let expire is not taken for one that it holds. */
    Election(KubernetesClient client, ObjectKey lease) {
        String identity = Objects.requireNonNullElse(System.getenv("HOSTNAME"), "stowage") + "_" + UUID.randomUUID();
        term = client.leaderElector()
                .withConfig(new LeaderElectionConfigBuilder()
                        .withName(lease.name())
                        .withLock(new LeaseLock(lease.namespace(), lease.name(), identity))
                        .withLeaseDuration(Duration.ofSeconds(15))
                        .withRenewDeadline(Duration.ofSeconds(10))
                        .withRetryPeriod(Duration.ofSeconds(2))
                        .withReleaseOnCancel()
                        .withLeaderCallbacks(new LeaderCallbacks(
                                () -> elected = true,
                                () -> elected = false,
                                leader -> LOG.info(
                                        "the leader is now {}", leader.equals(identity) ? "this process" : leader)))
                        .build())
                .build()
                .start();
    }

    boolean isLeading() {
        return elected && !isOver();
    }

    /** Whether the Lease was lost. It takes a new election to get it back. */
    boolean isOver() {
        return term.isDone();
    }

    @Override
    public void close() {
        term.cancel(false);
    }
}
