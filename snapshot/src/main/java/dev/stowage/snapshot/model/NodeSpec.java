package dev.stowage.snapshot.model;

import dev.stowage.snapshot.storage.NodeCsiDriver;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A node without its pods.
 *
 * @param capacity what the machine has before anything is reserved; its allocatable where the node does not say
 * @param features the node's declared features
 * @param images the size in bytes of each image on the node, under each of its names
 * @param csiDrivers what the node's CSINode lists, by driver name
 * @param createdAt empty for a node of unknown age
 * @param kubeletVersion as the node reports it, or an empty string
 * @param providerId the cloud's name for the machine, or an empty string
 * @param planned true for a node that Stowage made from a template, and that no cluster has yet
 */
public record NodeSpec(
        String name,
        Labels labels,
        Labels annotations,
        List<Taint> taints,
        boolean unschedulable,
        boolean ready,
        Resources allocatable,
        Resources capacity,
        List<String> features,
        Map<String, Long> images,
        Map<String, NodeCsiDriver> csiDrivers,
        Optional<Instant> createdAt,
        String kubeletVersion,
        String providerId,
        boolean planned) {
    /** A ready and schedulable node that has nothing but its name. */
    public static Builder named(String name) {
        return new Builder().name(name);
    }

    public Builder toBuilder() {
        return named(name)
                .labels(labels)
                .annotations(annotations)
                .taints(taints)
                .unschedulable(unschedulable)
                .ready(ready)
                .allocatable(allocatable)
                .capacity(capacity)
                .features(features)
                .images(images)
                .csiDrivers(csiDrivers)
                .createdAt(createdAt)
                .kubeletVersion(kubeletVersion)
                .providerId(providerId)
                .planned(planned);
    }

    public NodeSpec withTaints(List<Taint> changed) {
        return toBuilder().taints(changed).build();
    }

    public NodeSpec withAnnotations(Labels changed) {
        return toBuilder().annotations(changed).build();
    }

    public NodeSpec withCsiDrivers(Map<String, NodeCsiDriver> changed) {
        return toBuilder().csiDrivers(changed).build();
    }

    /** A ready and schedulable node like this one that is yet to be created, with no images. */
    public NodeSpec plannedCopy(String newName, Labels newLabels) {
        return toBuilder()
                .name(newName)
                .labels(newLabels)
                .unschedulable(false)
                .ready(true)
                .images(Map.of())
                .createdAt(Optional.empty())
                .providerId("")
                .planned(true)
                .build();
    }

    @Override
    public String toString() {
        return name;
    }

    /** Sets the parts of a node one by one. */
    public static final class Builder {
        private String name = "";
        private Labels labels = Labels.NONE;
        private Labels annotations = Labels.NONE;
        private List<Taint> taints = List.of();
        private boolean unschedulable;
        private boolean ready = true;
        private Resources allocatable = Resources.NONE;
        private Resources capacity = Resources.NONE;
        private List<String> features = List.of();
        private Map<String, Long> images = Map.of();
        private Map<String, NodeCsiDriver> csiDrivers = Map.of();
        private Optional<Instant> createdAt = Optional.empty();
        private String kubeletVersion = "";
        private String providerId = "";
        private boolean planned;

        private Builder() {}

        public Builder name(String value) {
            name = value;
            return this;
        }

        public Builder labels(Labels value) {
            labels = value;
            return this;
        }

        public Builder annotations(Labels value) {
            annotations = value;
            return this;
        }

        public Builder taints(List<Taint> value) {
            taints = List.copyOf(value);
            return this;
        }

        public Builder unschedulable(boolean value) {
            unschedulable = value;
            return this;
        }

        public Builder ready(boolean value) {
            ready = value;
            return this;
        }

        public Builder allocatable(Resources value) {
            allocatable = value;
            return this;
        }

        public Builder capacity(Resources value) {
            capacity = value;
            return this;
        }

        public Builder features(List<String> value) {
            features = List.copyOf(value);
            return this;
        }

        public Builder images(Map<String, Long> value) {
            images = value;
            return this;
        }

        public Builder csiDrivers(Map<String, NodeCsiDriver> value) {
            csiDrivers = value;
            return this;
        }

        public Builder createdAt(Optional<Instant> value) {
            createdAt = value;
            return this;
        }

        public Builder kubeletVersion(String value) {
            kubeletVersion = value;
            return this;
        }

        public Builder providerId(String value) {
            providerId = value;
            return this;
        }

        public Builder planned(boolean value) {
            planned = value;
            return this;
        }

        public NodeSpec build() {
            return new NodeSpec(
                    name,
                    labels,
                    annotations,
                    taints,
                    unschedulable,
                    ready,
                    allocatable,
                    capacity,
                    features,
                    images,
                    csiDrivers,
                    createdAt,
                    kubeletVersion,
                    providerId,
                    planned);
        }
    }
}
