package dev.stowage.controller.live;

import dev.stowage.controller.internal.ApiKinds;
import dev.stowage.controller.internal.connection.Connections;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds a {@link LiveSnapshot} from an API server, with an informer for each kind that the engine reads. It only lists and
 * watches. Safe for several threads.
 *
 * <ul>
 *   <li>Until every informer has synced, the snapshot is incomplete. Decide nothing before {@link #awaitSync} says so.
 *   <li>It never gives up: a broken watch is resumed, and an expired one lists again. Meanwhile the snapshot lags.
 *   <li>Without {@code resource.k8s.io/v1}, pods that need devices are not evaluated. The API is picked up if it appears.
 * </ul>
 */
public final class ClusterWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterWatch.class);
    private static final Duration RETRY = Duration.ofSeconds(2);
    private static final Duration LOOK_FOR_DEVICES = Duration.ofSeconds(15);

    private final KubernetesClient client;
    private final LiveSnapshot snapshot;
    private final Map<Class<?>, SharedIndexInformer<? extends HasMetadata>> informers = new ConcurrentHashMap<>();
    private final CountDownLatch synced = new CountDownLatch(1);
    private final Thread starter = new Thread(this::startInformers, "stowage-watch");
    private boolean closed;

    private ClusterWatch(KubernetesClient client, LiveSnapshot snapshot) {
        this.client = client;
        this.snapshot = snapshot;
    }

    /** Starts to fill an empty snapshot, and returns at once. The client stays the caller's to close. */
    public static ClusterWatch start(KubernetesClient client, LiveSnapshot snapshot) {
        ClusterWatch watch = new ClusterWatch(client, snapshot);
        watch.starter.setDaemon(true);
        watch.starter.start();
        return watch;
    }

    /** Waits until the snapshot has had every object, and says whether that happened in time. Once true, it stays true. */
    public boolean awaitSync(Duration timeout) throws InterruptedException {
        return synced.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
    }

    /** The uid of the pod that has this name now, as an Event about it needs. */
    public Optional<String> uidOf(ObjectKey pod) {
        return Optional.ofNullable(informers.get(Pod.class))
                .map(informer -> informer.getStore().getByKey(pod.toString()))
                .map(found -> found.getMetadata().getUid());
    }

    private void startInformers() {
        try {
            boolean hasDevices = servesDevices();
            snapshot.setUnknownKinds(
                    ApiKinds.DEVICES.stream().map(HasMetadata::getKind).toList());
            sync(ApiKinds.CORE);
            while (!hasDevices) {
                if (synced.getCount() > 0) {
                    LOG.info("the cluster has no resource.k8s.io/v1, so pods with resource claims are not evaluated");
                    synced.countDown();
                }
                Thread.sleep(LOOK_FOR_DEVICES.toMillis());
                hasDevices = servesDevices();
            }
            sync(ApiKinds.DEVICES);
            snapshot.setUnknownKinds(List.of());
            synced.countDown();
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean servesDevices() throws InterruptedException {
        while (true) {
            try {
                return ApiKinds.servesDevices(client);
            } catch (KubernetesClientException problem) {
                if (!Thread.currentThread().isInterrupted()) {
                    LOG.warn("waiting for {}: {}", client.getMasterUrl(), Connections.describe(problem));
                }
                Thread.sleep(RETRY.toMillis());
            }
        }
    }

    private void sync(List<Class<? extends HasMetadata>> kinds) throws InterruptedException {
        List<SharedIndexInformer<?>> started = new ArrayList<>();
        for (Class<? extends HasMetadata> kind : kinds) {
            started.add(inform(kind));
        }
        while (!started.stream().allMatch(SharedIndexInformer::hasSynced)) {
            Thread.sleep(50);
        }
    }

    private synchronized <T extends HasMetadata> SharedIndexInformer<T> inform(Class<T> kind)
            throws InterruptedException {
        if (closed) {
            throw new InterruptedException();
        }
        var objects = client.resources(kind);
        SharedIndexInformer<T> informer = (Namespaced.class.isAssignableFrom(kind) ? objects.inAnyNamespace() : objects)
                .withLimit(ApiKinds.PAGE)
                .runnableInformer(0)
                .removeNamespaceIndex()
                .itemStore(new FeedingStore<>(kind, client.getKubernetesSerialization(), snapshot))
                .exceptionHandler((started, problem) -> true);
        informers.put(kind, informer);
        informer.start();
        return informer;
    }

    /** Stops the informers. The snapshot stays as it is. */
    @Override
    public synchronized void close() {
        closed = true;
        starter.interrupt();
        informers.values().forEach(SharedIndexInformer::stop);
    }
}
