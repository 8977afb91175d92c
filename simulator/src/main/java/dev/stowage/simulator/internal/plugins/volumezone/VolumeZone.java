package dev.stowage.simulator.internal.plugins.volumezone;

import static java.util.Objects.requireNonNull;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.simulator.internal.Hints;
import dev.stowage.simulator.internal.MissingObjects;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks the zone and region labels of a pod's bound volumes against the node's. */
public final class VolumeZone implements BuiltInFilter {
    private static final Verdict ELSEWHERE =
            Verdict.rejected("node(s) had no available volume zone").lasting().unresolvable();
    private static final String BETA = "failure-domain.beta.kubernetes.io/";
    private static final String STABLE = "topology.kubernetes.io/";
    private static final List<String> KEYS =
            List.of(BETA + "zone", BETA + "region", STABLE + "zone", STABLE + "region");

    private record Location(String volume, String key, List<String> values) {
        boolean includes(NodeInfo node) {
            String value = node.labels().has(key)
                    ? node.labels().get(key)
                    : node.labels().get(key.replace(BETA, STABLE));
            return value != null && values.contains(value);
        }
    }

    private record ZoneFilter(List<Location> locations) implements NodeFilter {
        /** A node with no topology labels at all is taken to be in a cluster of one zone. */
        @Override
        public Verdict filter(NodeInfo node) {
            return KEYS.stream().noneMatch(node.labels()::has)
                            || locations.stream().allMatch(location -> location.includes(node))
                    ? Verdict.FITS
                    : ELSEWHERE;
        }

        @Override
        public List<String> details(List<NodeInfo> nodes) {
            return locations.stream()
                    .filter(location -> !nodes.stream().allMatch(location::includes))
                    .map(location -> "volume " + location.volume() + " is in " + location.key() + "="
                            + String.join(" or ", location.values()))
                    .toList();
        }
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        if (pod.volumes().isEmpty()) {
            return ClassWideFilter.SKIP_CLASS;
        }
        Storage storage = cluster.objects().storage();
        List<Location> locations = new ArrayList<>();
        for (PodVolume mounted : pod.volumes()) {
            String name = mounted instanceof PodVolume.Claim
                    ? storage.claimOf(pod, mounted).map(VolumeClaim::volumeName).orElse("")
                    : "";
            if (!name.isEmpty()) {
                VolumeInfo volume = storage.volume(name).orElse(null);
                if (volume == null) {
                    return MissingObjects.verdict(
                            cluster, "PersistentVolume", name, "persistentvolume \"" + name + "\" not found");
                }
                locations.addAll(locationsOf(volume));
            }
        }
        return locations.isEmpty() ? PreFilterResult.SKIP : new ZoneFilter(locations);
    }

    /** A label lists several zones with {@code __} between them. One with an empty entry is ignored. */
    private static List<Location> locationsOf(VolumeInfo volume) {
        return KEYS.stream()
                .filter(volume.labels()::has)
                .map(key -> new Location(
                        volume.name(),
                        key,
                        Stream.of(requireNonNull(volume.labels().get(key)).split("__", -1))
                                .map(String::strip)
                                .toList()))
                .filter(location -> !location.values().contains(""))
                .toList();
    }

    @Override
    public Object signature(PodInfo pod, SnapshotView cluster) {
        return preFilter(pod, cluster) instanceof ZoneFilter filter
                ? filter.locations().stream()
                        .map(location -> List.of(location.key(), location.values()))
                        .toList()
                : "";
    }

    @Override
    public List<Subscription<?>> events() {
        return List.of(
                EventResource.NODE.on(Action.ADD, Action.UPDATE_LABEL).wakesAll(),
                Hints.ownVolumeClaim(),
                EventResource.VOLUME.on(Action.ADD, Action.UPDATE).wakesAll());
    }
}
