package dev.stowage.snapshot.model;

import dev.stowage.snapshot.storage.NodeCsiDriver;
import java.util.List;
import java.util.Map;

/**
 * A node without its pods.
 *
 * @param features the node's declared features
 * @param images the size in bytes of each image on the node, under each of its names
 * @param csiDrivers what the node's CSINode lists, by driver name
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
        List<String> features,
        Map<String, Long> images,
        Map<String, NodeCsiDriver> csiDrivers,
        boolean planned) {
    public NodeSpec withTaints(List<Taint> changed) {
        return new NodeSpec(
                name,
                labels,
                annotations,
                List.copyOf(changed),
                unschedulable,
                ready,
                allocatable,
                features,
                images,
                csiDrivers,
                planned);
    }

    public NodeSpec withAnnotations(Labels changed) {
        return new NodeSpec(
                name,
                labels,
                changed,
                taints,
                unschedulable,
                ready,
                allocatable,
                features,
                images,
                csiDrivers,
                planned);
    }

    public NodeSpec withCsiDrivers(Map<String, NodeCsiDriver> changed) {
        return new NodeSpec(
                name,
                labels,
                annotations,
                taints,
                unschedulable,
                ready,
                allocatable,
                features,
                images,
                changed,
                planned);
    }

    /** A ready and schedulable node like this one that is yet to be created, with no images. */
    public NodeSpec plannedCopy(String newName, Labels newLabels) {
        return new NodeSpec(
                newName,
                newLabels,
                annotations,
                taints,
                false,
                true,
                allocatable,
                features,
                Map.of(),
                csiDrivers,
                true);
    }

    @Override
    public String toString() {
        return name;
    }
}
