package dev.stowage.snapshot;

import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;

/** A snapshot's pod and node indexes, kept in step with its forks. */
final class SnapshotIndexes {
    /** What a frozen snapshot hands to the snapshots opened from it. */
    record Frozen(History<PlacedPod> pods, History<NodeSpec> nodes) {
        static Frozen startingFrom(List<NodeInfo> nodes) {
            return new Frozen(
                    History.startingFrom(sink -> nodes.forEach(node ->
                            node.pods().forEach(pod -> sink.accept(new PlacedPod(pod, node.spec()))))),
                    History.startingFrom(sink -> nodes.forEach(node -> sink.accept(node.spec()))));
        }
    }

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
