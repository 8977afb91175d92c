package dev.stowage.snapshot;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.internal.LayeredMap;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One array of slots and an undo log. Reads, writes and forks take constant time; a revert costs what it undoes. */
final class DeltaSnapshotStore implements SnapshotStore {
    /** What a slot held before a write. Null means that the write added the slot. */
    private record Undo(int slot, @Nullable NodeInfo previous) {}

    private record Mark(int logLength, ClusterObjects objects) {}

    /** A removed node leaves a hole, so that a revert puts it back in its place. */
    private final List<@Nullable NodeInfo> slots;

    private final List<Undo> log = new ArrayList<>();
    private final Deque<Mark> marks = new ArrayDeque<>();
    private LayeredMap<String, Integer> slotByName;
    private ClusterObjects objects;
    private int lastWritten;

    DeltaSnapshotStore() {
        this(new ArrayList<>(), new LayeredMap<>(), ClusterObjects.EMPTY);
    }

    private DeltaSnapshotStore(
            List<@Nullable NodeInfo> slots, LayeredMap<String, Integer> slotByName, ClusterObjects objects) {
        this.slots = slots;
        this.slotByName = slotByName;
        this.objects = objects;
    }

    @Override
    public StoreKind kind() {
        return StoreKind.DELTA;
    }

    @Override
    public @Nullable NodeInfo get(String name) {
        int slot = slotOf(name);
        return slot < 0 ? null : slots.get(slot);
    }

    /** Negative for no such node. Pods come to a node in runs, so the slot that was written last is tried first. */
    private int slotOf(String name) {
        NodeInfo last = lastWritten < slots.size() ? slots.get(lastWritten) : null;
        if (last != null
                && last.name().hashCode() == name.hashCode()
                && last.name().equals(name)) {
            return lastWritten;
        }
        Integer slot = slotByName.get(name);
        return slot == null ? -1 : slot;
    }

    @Override
    @SuppressWarnings("NullAway") // The holes are taken out.
    public List<NodeInfo> list() {
        List<NodeInfo> nodes = new ArrayList<>(slots);
        if (nodes.size() > size()) {
            nodes.removeIf(Objects::isNull);
        }
        return nodes;
    }

    @Override
    public int size() {
        return slotByName.size();
    }

    @Override
    public void put(NodeInfo node) {
        int slot = slotOf(node.name());
        if (slot < 0) {
            slot = slots.size();
            slots.add(null);
            slotByName.put(node.name(), slot);
        }
        write(slot, node);
    }

    @Override
    public void remove(String name) {
        write(requireNonNull(slotByName.remove(name)), null);
        closeHoles();
    }

    private void write(int slot, @Nullable NodeInfo node) {
        NodeInfo previous = slots.set(slot, node);
        lastWritten = slot;
        Mark mark = marks.peek();
        if (mark == null) {
            return;
        }
        // Pods come to a node in runs, and only what it held before the run needs keeping.
        boolean continuesRun = node != null
                && log.size() > mark.logLength()
                && log.get(log.size() - 1).slot() == slot
                && previous != null;
        if (!continuesRun) {
            log.add(new Undo(slot, previous));
        }
    }

    private void closeHoles() {
        if (marks.isEmpty() && slots.size() > 2 * size()) {
            List<NodeInfo> nodes = list();
            slots.clear();
            slotByName = new LayeredMap<>();
            nodes.forEach(this::put);
        }
    }

    @Override
    public ClusterObjects objects() {
        return objects;
    }

    @Override
    public void setObjects(ClusterObjects objects) {
        this.objects = objects;
    }

    @Override
    public void fork() {
        marks.push(new Mark(log.size(), objects));
    }

    @Override
    public void commit() {
        marks.pop();
        if (marks.isEmpty()) {
            log.clear();
            closeHoles();
        }
    }

    @Override
    public void revert() {
        Mark mark = marks.pop();
        objects = mark.objects();
        while (log.size() > mark.logLength()) {
            Undo undo = log.remove(log.size() - 1);
            NodeInfo previous = undo.previous();
            if (previous == null) {
                slotByName.remove(requireNonNull(slots.remove(undo.slot())).name());
            } else if (slots.set(undo.slot(), previous) == null) {
                slotByName.put(previous.name(), undo.slot());
            }
        }
    }

    @Override
    public SnapshotStore freeze() {
        // A map that has been copied may not change, so this store goes on with a copy too.
        LayeredMap<String, Integer> frozen = slotByName.copy();
        slotByName = frozen.copy();
        return new DeltaSnapshotStore(new ArrayList<>(slots), frozen, objects);
    }

    @Override
    public SnapshotStore open() {
        return new DeltaSnapshotStore(new ArrayList<>(slots), slotByName.copy(), objects);
    }
}
