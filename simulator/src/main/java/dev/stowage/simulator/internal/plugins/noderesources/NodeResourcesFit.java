package dev.stowage.simulator.internal.plugins.noderesources;

import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.plugins.dynamicresources.ExtendedResources;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Checks that a node has enough left of every resource that the pod requests. */
public final class NodeResourcesFit implements BuiltInFilter {
    private final Set<String> ignoredNames;
    private final Set<String> ignoredGroups;
    private final Predicate<String> ignored = this::ignores;

    /** The plugin without arguments. */
    public NodeResourcesFit() {
        this(Set.of(), Set.of());
    }

    /** The plugin of a profile that ignores some extended resources, by name or by the part before the slash. */
    public NodeResourcesFit(Set<String> ignoredNames, Set<String> ignoredGroups) {
        this.ignoredNames = Set.copyOf(ignoredNames);
        this.ignoredGroups = Set.copyOf(ignoredGroups);
    }

    /** Whether a request of this resource passes on any node. Kubernetes' own resources are never ignored. */
    public boolean ignores(String resource) {
        if (ignoredNames.isEmpty() && ignoredGroups.isEmpty()) {
            return false;
        }
        int slash = resource.indexOf('/');
        return slash > 0
                && !resource.contains("kubernetes.io/")
                && (ignoredNames.contains(resource) || ignoredGroups.contains(resource.substring(0, slash)));
    }

    @Override
    public List<Subscription<?>> events() {
        return ResourceEvents.of(ignored);
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        return new ResourceFilter(pod.shape().requests(), ExtendedResources.backedByDevices(pod, cluster), ignored);
    }
}
