package dev.stowage.snapshot.model;

import dev.stowage.snapshot.devices.SliceInfo;
import io.vavr.collection.Seq;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node with its pods and its own device slices. Adding a pod takes constant time; removing one is linear in the node's pods. */
public final class NodeInfo {
    private final NodeSpec spec;
    private final List<SliceInfo> slices;
    private final io.vavr.collection.List<PodInfo> pods;
    private final Resources requested;
    private final long nonZeroMilliCpu;
    private final long nonZeroMemory;

    // Kept here, since a search through thousands of full nodes reads nothing else of them.
    private final long freePods;
    private final long freeMilliCpu;
    private final long freeMemory;

    private NodeInfo(
            NodeSpec spec,
            List<SliceInfo> slices,
            io.vavr.collection.List<PodInfo> pods,
            Resources requested,
            long nonZeroMilliCpu,
            long nonZeroMemory) {
        this.spec = spec;
        this.slices = slices;
        this.pods = pods;
        this.requested = requested;
        this.nonZeroMilliCpu = nonZeroMilliCpu;
        this.nonZeroMemory = nonZeroMemory;
        freePods = spec.allocatable().pods() - requested.pods();
        freeMilliCpu = spec.allocatable().milliCpu() - requested.milliCpu();
        freeMemory = spec.allocatable().memory() - requested.memory();
    }

    /** A node with no pods and no devices. */
    public static NodeInfo of(NodeSpec spec) {
        return new NodeInfo(spec, List.of(), io.vavr.collection.List.empty(), Resources.NONE, 0, 0);
    }

    /** A node whose {@link #pods} are these, in this order. */
    public static NodeInfo of(NodeSpec spec, List<PodInfo> pods) {
        NodeInfo node = of(spec);
        for (int i = pods.size() - 1; i >= 0; i--) {
            node = node.withPod(pods.get(i));
        }
        return node;
    }

    public String name() {
        return spec.name();
    }

    public NodeSpec spec() {
        return spec;
    }

    public Labels labels() {
        return spec.labels();
    }

    public List<SliceInfo> slices() {
        return slices;
    }

    /** The pods, the last one added first. */
    public Seq<PodInfo> pods() {
        return pods;
    }

    public Optional<PodInfo> pod(ObjectKey key) {
        return pods.find(pod -> pod.key().equals(key)).toJavaOptional();
    }

    /** What the pods hold together. */
    public Resources requested() {
        return requested;
    }

    /** What is left of a resource; negative on an overcommitted node. */
    public long free(String resource) {
        return spec.allocatable().get(resource) - requested.get(resource);
    }

    /** What is {@link #free} of the pod slots. */
    public long freePods() {
        return freePods;
    }

    /** What is {@link #free} of the CPU. */
    public long freeMilliCpu() {
        return freeMilliCpu;
    }

    /** What is {@link #free} of the memory. */
    public long freeMemory() {
        return freeMemory;
    }

    /** The CPU of the pods' {@link PodShape#nonZeroRequests}. */
    public long nonZeroMilliCpu() {
        return nonZeroMilliCpu;
    }

    /** The memory of the pods' {@link PodShape#nonZeroRequests}. */
    public long nonZeroMemory() {
        return nonZeroMemory;
    }

    public NodeInfo withPod(PodInfo pod) {
        Resources nonZero = pod.shape().nonZeroRequests();
        return new NodeInfo(
                spec,
                slices,
                pods.prepend(pod),
                requested.plus(pod.held()),
                nonZeroMilliCpu + nonZero.milliCpu(),
                nonZeroMemory + nonZero.memory());
    }

    public NodeInfo withoutPod(ObjectKey key) {
        return of(spec, pods.removeFirst(pod -> pod.key().equals(key)).toJavaList())
                .withSlices(slices);
    }

    public NodeInfo withSpec(NodeSpec changed) {
        return new NodeInfo(changed, slices, pods, requested, nonZeroMilliCpu, nonZeroMemory);
    }

    public NodeInfo withSlices(List<SliceInfo> changed) {
        return new NodeInfo(spec, List.copyOf(changed), pods, requested, nonZeroMilliCpu, nonZeroMemory);
    }

    /** Equal when spec, slices and pods are, whatever the order in which the pods came. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NodeInfo that
                && spec.equals(that.spec)
                && slices.equals(that.slices)
                && pods.sortBy(PodInfo::key).equals(that.pods.sortBy(PodInfo::key));
    }

    @Override
    public int hashCode() {
        return name().hashCode();
    }

    @Override
    public String toString() {
        return pods.mkString(name() + "[", ", ", "]");
    }
}
