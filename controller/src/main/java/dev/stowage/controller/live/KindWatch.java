package dev.stowage.controller.live;

import dev.stowage.controller.internal.ApiReader;
import dev.stowage.controller.internal.ApiReader.Served;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.ReducedStateItemStore;
import io.fabric8.kubernetes.client.utils.ApiVersionUtil;
import java.net.HttpURLConnection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The informer for one kind, which starts at once. Safe for several threads. */
final class KindWatch {
    private final KubernetesClient client;
    private final Served served;
    private final LiveSnapshot snapshot;
    private final SharedIndexInformer<? extends HasMetadata> informer;
    private volatile boolean wasRefused;

    /** A version that has a model is bound to it by the client, and any other by the snapshot. */
    KindWatch(KubernetesClient client, Kind<?> kind, Served served, LiveSnapshot snapshot) {
        this.client = client;
        this.served = served;
        this.snapshot = snapshot;
        boolean isNamespaced = kind.is(Kind.Trait.NAMESPACED);
        if (kind.model() != GenericKubernetesResource.class && kind.apiVersion().equals(served.apiVersion())) {
            informer = typedInformer(kind.model(), isNamespaced);
        } else {
            ResourceDefinitionContext definition = new ResourceDefinitionContext.Builder()
                    .withGroup(served.group())
                    .withVersion(ApiVersionUtil.trimVersion(served.apiVersion()))
                    .withKind(served.kind())
                    .withPlural(served.plural())
                    .withNamespaced(isNamespaced)
                    .build();
            informer = informer(
                    client.genericKubernetesResources(definition), GenericKubernetesResource.class, isNamespaced);
        }
        informer.start();
    }

    private <T extends HasMetadata> SharedIndexInformer<T> typedInformer(Class<T> model, boolean isNamespaced) {
        return informer(client.resources(model), model, isNamespaced);
    }

    private <T extends HasMetadata> SharedIndexInformer<T> informer(
            MixedOperation<T, ?, ?> objects, Class<T> model, boolean isNamespaced) {
        return (isNamespaced ? objects.inAnyNamespace() : objects)
                .withLimit(ApiReader.PAGE)
                .runnableInformer(0)
                .removeNamespaceIndex()
                .itemStore(new FeedingStore<>(model))
                .exceptionHandler((started, problem) -> {
                    wasRefused = isRefusal(problem);
                    return true;
                });
    }

    private static boolean isRefusal(@Nullable Throwable problem) {
        return problem != null
                && ((problem instanceof KubernetesClientException refusal
                                && refusal.getCode() == HttpURLConnection.HTTP_FORBIDDEN)
                        || isRefusal(problem.getCause()));
    }

    /** Whether it has listed the objects. If it may not watch them, that is soon out of date. */
    boolean hasSynced() {
        return informer.hasSynced() && !isForbidden();
    }

    boolean isForbidden() {
        return wasRefused && !informer.isWatching();
    }

    Optional<String> uidOf(ObjectKey key) {
        return Optional.ofNullable(informer.getStore().getByKey(key.toString()))
                .map(found -> found.getMetadata().getUid());
    }

    void stop() {
        informer.stop();
    }

    @Override
    public String toString() {
        return served.toString();
    }

    /**
     * Hands each object to the snapshot and keeps only its name, version and uid. Event handlers run later than the store is
     * written, so only this way does "synced" mean that the snapshot has everything.
     */
    private final class FeedingStore<T extends HasMetadata> extends ReducedStateItemStore<T> {
        FeedingStore(Class<T> model) {
            super(NAME_KEY_STATE, model, client.getKubernetesSerialization(), "metadata.uid");
        }

        @Override
        public @Nullable T put(String key, T object) {
            snapshot.put(withItsKind(object));
            return super.put(key, object);
        }

        @Override
        public @Nullable T remove(String key) {
            T last = super.remove(key);
            if (last != null) {
                snapshot.remove(withItsKind(last));
            }
            return last;
        }

        /** The items of a list do not state it. */
        private HasMetadata withItsKind(T object) {
            if (object instanceof GenericKubernetesResource generic) {
                generic.setApiVersion(served.apiVersion());
                generic.setKind(served.kind());
            }
            return object;
        }
    }
}
