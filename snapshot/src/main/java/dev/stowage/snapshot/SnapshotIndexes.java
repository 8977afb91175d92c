package dev.stowage.snapshot;

import dev.stowage.snapshot.internal.Parallel;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import java.util.ArrayList;
import java.util.List;

/** A snapshot's pod and node indexes, kept in step with its forks. */
final class SnapshotIndexes {
    /** What a frozen snapshot hands to the snapshots opened from it. */
    record Frozen(History<PlacedPod> pods, History<NodeSpec> nodes) {
        static Frozen startingFrom(List<NodeInfo> nodes) {
            return new Frozen(
                    History.startingFrom(
                            () -> Journal.of(Parallel.map(Parallel.batches(nodes, NODES_AT_A_TIME), Frozen::podsOn))),
                    History.startingFrom(() -> Journal.of(
                            List.of(nodes.stream().map(NodeInfo::spec).toList()))));
        }

        private static List<PlacedPod> podsOn(List<NodeInfo> nodes) {
            List<PlacedPod> placed = new ArrayList<>();
            for (NodeInfo node : nodes) {
                for (Seq<PodInfo> rest = node.pods(); !rest.isEmpty(); rest = rest.tail()) {
                    placed.add(new PlacedPod(rest.head(), node.spec()));
                }
            }
            return placed;
        }
    }

    private static final int NODES_AT_A_TIME = 256;

    private final Indexes<PlacedPod> pods;
    private final Indexes<NodeSpec> nodes;

    SnapshotIndexes(Frozen history) {
        pods = new Indexes<>(history.pods());
        nodes = new Indexes<>(history.nodes());
    }

    Frozen freeze() {
        return new Frozen(pods.freeze(), nodes.freeze());
    }

    /** How many entries the journals hold. */
    int changes() {
        return pods.changes() + nodes.changes();
    }

    /** How many freezes the longer history is made of. */
    int freezes() {
        return Math.max(pods.freezes(), nodes.freezes());
    }

    void note(PodInfo pod, NodeSpec node, int sign) {
        pods.append(new PlacedPod(pod, node), sign);
    }

    /** Notes a node together with its pods. */
    void note(NodeInfo node, int sign) {
        nodes.append(node.spec(), sign);
        for (PodInfo pod : node.pods()) {
            note(pod, node.spec(), sign);
        }
    }

    @SuppressWarnings("unchecked") // The index under a key is the one that an equal key created.
    <I extends PodIndex> I read(PodIndex.Key<I> key) {
        return (I) pods.read(
                key,
                newKey -> new IndexReader.Definition<>(
                        newKey,
                        newKey::create,
                        (index, placed, sign) -> ((PodIndex) index).update(placed.pod(), placed.node(), sign),
                        newKey.scope().lookups()));
    }

    @SuppressWarnings("unchecked") // As above.
    <I extends NodeIndex> I read(NodeIndex.Key<I> key) {
        return (I) nodes.read(
                key,
                newKey -> new IndexReader.Definition<>(
                        newKey,
                        newKey::create,
                        (index, node, sign) -> ((NodeIndex) index).update(node, sign),
                        List.of()));
    }

    void fork() {
        pods.fork();
        nodes.fork();
    }

    void commit() {
        pods.commit();
        nodes.commit();
    }

    void revert() {
        pods.revert();
        nodes.revert();
    }
}
