package dev.stowage.controller.autoscaler;

import dev.stowage.controller.live.LiveSnapshot;
import dev.stowage.snapshot.input.Declaration;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Keeps in the live snapshot the objects that a provider finds its groups by, with the NodeGroups that add to those groups. */
final class GroupFeed {
    private final LiveSnapshot live;
    private final List<Declaration> additions;
    private Map<String, HasMetadata> fed = Map.of();

    GroupFeed(LiveSnapshot live, List<Declaration> additions) {
        this.live = live;
        this.additions = additions;
    }

    /** Only what has changed is put, since each change makes the groups be derived again. */
    void update(List<HasMetadata> objects) {
        Map<String, HasMetadata> wanted = new HashMap<>();
        Stream.concat(
                        objects.stream(),
                        additions.stream()
                                .filter(group -> objects.stream()
                                        .anyMatch(object ->
                                                object.getMetadata().getName().equals(group.name())))
                                .map(Declaration::object))
                .forEach(object -> wanted.put(
                        String.join(
                                " ",
                                object.getApiVersion(),
                                object.getKind(),
                                object.getMetadata().getNamespace(),
                                object.getMetadata().getName()),
                        object));
        fed.forEach((id, object) -> {
            if (!wanted.containsKey(id)) {
                live.remove(object);
            }
        });
        wanted.forEach((id, object) -> {
            if (!object.equals(fed.get(id))) {
                live.put(object);
            }
        });
        fed = wanted;
    }
}
