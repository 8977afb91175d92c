package dev.stowage.snapshot.model;

import dev.stowage.snapshot.devices.SliceInfo;
import io.vavr.collection.Seq;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node with its pods and its own device slices. Adding a pod takes constant time; removing one is linear in the node's pods. */
public final class NodeInfo {
    private final NodeSpec spec;
    private final List<SliceInfo> slices;
    private final io.vavr.collection.List<PodInfo> pods;
    private final boolean hasClaims;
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
            boolean hasClaims,
            Resources requested,
            long nonZeroMilliCpu,
            long nonZeroMemory) {
        this.spec = spec;
        this.slices = slices;
        this.pods = pods;
        this.hasClaims = hasClaims;
        this.requested = requested;
        this.nonZeroMilliCpu = nonZeroMilliCpu;
        this.nonZeroMemory = nonZeroMemory;
        freePods = spec.allocatable().pods() - requested.pods();
        freeMilliCpu = spec.allocatable().milliCpu() - requested.milliCpu();
        freeMemory = spec.allocatable().memory() - requested.memory();
    }

    /** A node with no pods and no devices. */
    public static NodeInfo of(NodeSpec spec) {
        return new NodeInfo(spec, List.of(), io.vavr.collection.List.empty(), false, Resources.NONE, 0, 0);
    }

    /** A node whose {@link #pods} are these, in this order. */
    public static NodeInfo of(NodeSpec spec, List<PodInfo> pods) {
        List<PodInfo> inOrderOfArrival = new ArrayList<>(pods);
        Collections.reverse(inOrderOfArrival);
        return of(spec).withPods(inOrderOfArrival);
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

    /** The {@link #pods} that have resource claims. It takes no time on a node that has none. */
    public Seq<PodInfo> podsWithClaims() {
        return hasClaims ? pods.filter(pod -> !pod.claims().isEmpty()) : io.vavr.collection.List.empty();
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
        return with(pods.prepend(pod), pod, 1);
    }

    /** With these pods, added one after another. Replicas that follow each other are summed together. */
    public NodeInfo withPods(List<PodInfo> more) {
        NodeInfo node = this;
        io.vavr.collection.List<PodInfo> all = pods;
        for (int start = 0, end = 0; start < more.size(); start = end) {
            PodInfo first = more.get(start);
            for (; end < more.size() && weighAlike(first, more.get(end)); end++) {
                all = all.prepend(more.get(end));
            }
            node = node.with(all, first, end - start);
        }
        return node;
    }

    @SuppressWarnings("ReferenceEquality") // Replicas share these parts, and to miss some is harmless.
    private static boolean weighAlike(PodInfo a, PodInfo b) {
        return a.shape() == b.shape() && a.state() == b.state() && a.claims() == b.claims();
    }

    /** With all these pods, among which so many like this one are new. */
    private NodeInfo with(io.vavr.collection.List<PodInfo> all, PodInfo pod, int count) {
        Resources nonZero = pod.shape().nonZeroRequests();
        return new NodeInfo(
                spec,
                slices,
                all,
                hasClaims || !pod.claims().isEmpty(),
                requested.plus(pod.held(), count),
                nonZeroMilliCpu + count * nonZero.milliCpu(),
                nonZeroMemory + count * nonZero.memory());
    }

    public NodeInfo withoutPod(ObjectKey key) {
        return of(spec, pods.removeFirst(pod -> pod.key().equals(key)).toJavaList())
                .withSlices(slices);
    }

    public NodeInfo withSpec(NodeSpec changed) {
        return new NodeInfo(changed, slices, pods, hasClaims, requested, nonZeroMilliCpu, nonZeroMemory);
    }

    public NodeInfo withSlices(List<SliceInfo> changed) {
        return new NodeInfo(spec, List.copyOf(changed), pods, hasClaims, requested, nonZeroMilliCpu, nonZeroMemory);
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
