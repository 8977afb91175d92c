package dev.stowage.controller.live;

import dev.stowage.controller.internal.ApiReader;
import dev.stowage.controller.internal.ApiReader.Served;
import dev.stowage.controller.internal.Listings;
import dev.stowage.controller.internal.connection.Connections;
import dev.stowage.estimator.internal.clusterapi.MachineGroup;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds a {@link LiveSnapshot} from an API server, with an informer for each kind that the engine reads. It only lists and
 * watches. Safe for several threads.
 *
 * <ul>
 *   <li>Until every informer has synced, the snapshot is incomplete. Decide nothing before {@link #awaitSync} says so.
 *   <li>It never gives up: a broken watch is resumed, and an expired one lists again. Meanwhile the snapshot lags.
 *   <li>It does without the kinds of add-ons that the server lacks or forbids, and picks them up when that changes. Without the
 *       kinds of DRA, pods that need devices are not evaluated.
 *   <li>It leaves Cluster API's kinds to the provider, since those of this server may be about other clusters.
 * </ul>
 */
public final class ClusterWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterWatch.class);
    private static final Duration RETRY = Duration.ofSeconds(2);
    private static final Duration BETWEEN_DISCOVERIES = Duration.ofSeconds(15);
    private static final Duration BETWEEN_CHECKS = Duration.ofMillis(50);

    private static final List<Kind<?>> KINDS = Kinds.all().stream()
            .filter(kind -> !kind.is(Kind.Trait.FILE_ONLY)
                    && !kind.is(Kind.Trait.UNWATCHED)
                    && !MachineGroup.API_GROUPS.contains(kind.group())
                    && !kind.group().equals(MachineGroup.INFRASTRUCTURE))
            .toList();

    private final KubernetesClient client;
    private final LiveSnapshot snapshot;
    private final Map<Kind<?>, KindWatch> watches = new ConcurrentHashMap<>();
    private final CountDownLatch synced = new CountDownLatch(1);
    private final Thread keeper = new Thread(this::keepWatching, "stowage-watch");
    private @Nullable HasMetadata lastRecord;
    private String lastComplaint = "";
    private boolean closed;

    private ClusterWatch(KubernetesClient client, LiveSnapshot snapshot) {
        this.client = client;
        this.snapshot = snapshot;
    }

    /** Starts to fill an empty snapshot, and returns at once. The client stays the caller's to close. */
    public static ClusterWatch start(KubernetesClient client, LiveSnapshot snapshot) {
        ClusterWatch watch = new ClusterWatch(client, snapshot);
        watch.keeper.setDaemon(true);
        watch.keeper.start();
        return watch;
    }

    /** Waits until the snapshot has had every object, and says whether that happened in time. Once true, it stays true. */
    public boolean awaitSync(Duration timeout) throws InterruptedException {
        return synced.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
    }

    /** The uid of the pod that has this name now, as an Event about it needs. */
    public Optional<String> uidOf(ObjectKey pod) {
        return Optional.ofNullable(watches.get(Kinds.POD)).flatMap(watch -> watch.uidOf(pod));
    }

    private void keepWatching() {
        try {
            while (true) {
                if (!startWatches()) {
                    Thread.sleep(RETRY.toMillis());
                    continue;
                }
                while (!watches.values().stream().allMatch(watch -> watch.hasSynced() || watch.isForbidden())) {
                    Thread.sleep(BETWEEN_CHECKS.toMillis());
                }
                boolean isWhole = watches.entrySet().stream()
                        .allMatch(entry -> isDispensable(entry.getKey())
                                || !entry.getValue().isForbidden());
                reportPermissions(isWhole);
                recordKinds();
                if (isWhole) {
                    synced.countDown();
                }
                Thread.sleep((isWhole ? BETWEEN_DISCOVERIES : RETRY).toMillis());
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    /** Quotas and HorizontalPodAutoscalers bound only the pods that are yet to be made, and a live cluster has made its own. */
    private static boolean isDispensable(Kind<?> kind) {
        return kind.is(Kind.Trait.OPTIONAL) || kind.equals(Kinds.QUOTA) || kind.equals(Kinds.HPA);
    }

    /** Starts those that are not running. Says whether the server could be asked. */
    private boolean startWatches() throws InterruptedException {
        ApiReader reader = new ApiReader(client, ApiReader.PAGE, LOG::info);
        try {
            // Informers would wait for a server that is away, or that does not know us, without a word.
            reader.find("apis");
        } catch (KubernetesClientException problem) {
            complain("waiting for " + client.getMasterUrl() + ": " + Connections.describe(problem));
            return false;
        }
        for (Kind<?> kind : KINDS) {
            if (!watches.containsKey(kind)) {
                for (Served served : servedNow(kind, reader)) {
                    watch(kind, served);
                }
            }
        }
        return true;
    }

    private static List<Served> servedNow(Kind<?> kind, ApiReader reader) {
        try {
            return reader.served(kind);
        } catch (KubernetesClientException addOnIsDown) {
            return List.of();
        }
    }

    private synchronized void watch(Kind<?> kind, Served served) throws InterruptedException {
        if (closed) {
            throw new InterruptedException();
        }
        watches.put(kind, new KindWatch(client, kind, served, snapshot));
    }

    private void reportPermissions(boolean canGoOn) {
        TreeSet<String> forbidden = new TreeSet<>();
        watches.values().stream().filter(KindWatch::isForbidden).forEach(watch -> forbidden.add(watch.toString()));
        complain(
                forbidden.isEmpty()
                        ? ""
                        : (canGoOn ? "going on without" : "waiting for") + " permission to list and watch "
                                + String.join(", ", forbidden));
    }

    private void complain(String complaint) {
        if (!complaint.isEmpty()
                && !complaint.equals(lastComplaint)
                && !Thread.currentThread().isInterrupted()) {
            LOG.warn("{}", complaint);
        }
        lastComplaint = complaint;
    }

    /** Tells the snapshot of which kinds an absent object does not exist. */
    private void recordKinds() {
        Listings listings = new Listings();
        List<Kind<?>> known = KINDS.stream()
                .filter(kind -> Optional.ofNullable(watches.get(kind))
                        .filter(KindWatch::hasSynced)
                        .isPresent())
                .toList();
        known.forEach(listings::listed);
        HasMetadata record = listings.asRecord();
        if (!record.equals(lastRecord)) {
            snapshot.put(record);
            Optional.ofNullable(lastRecord).ifPresent(snapshot::remove);
            lastRecord = record;
            snapshot.setUnknownKinds(KINDS.stream()
                    .filter(kind -> kind.is(Kind.Trait.OFTEN_LEFT_OUT) && !known.contains(kind))
                    .map(Kind::name)
                    .toList());
            if (!known.contains(Kinds.RESOURCE_SLICE)) {
                LOG.info("no ResourceSlices can be read, so pods with resource claims are not evaluated");
            }
        }
    }

    /** Stops the informers. The snapshot stays as it is. */
    @Override
    public synchronized void close() {
        closed = true;
        keeper.interrupt();
        watches.values().forEach(KindWatch::stop);
    }
}
