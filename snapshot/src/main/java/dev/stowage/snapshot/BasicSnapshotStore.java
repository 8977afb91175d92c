package dev.stowage.snapshot;

import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.HashMap;
import io.vavr.collection.Map;
import io.vavr.collection.TreeMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stack of persistent states: right by inspection. Forks take constant time, and writes logarithmic time. */
final class BasicSnapshotStore implements SnapshotStore {
    private record State(Map<String, Long> places, TreeMap<Long, NodeInfo> nodes, ClusterObjects objects) {}

    private final Deque<State> saved = new ArrayDeque<>();
    private State state = new State(HashMap.empty(), TreeMap.empty(), ClusterObjects.EMPTY);
    private long nextPlace;

    @Override
    public StoreKind kind() {
        return StoreKind.BASIC;
    }

    @Override
    public @Nullable NodeInfo get(String name) {
        return state.places().get(name).flatMap(state.nodes()::get).getOrNull();
    }

    @Override
    public List<NodeInfo> list() {
        return state.nodes().valuesIterator().toJavaList();
    }

    @Override
    public int size() {
        return state.places().size();
    }

    @Override
    public void put(NodeInfo node) {
        long place = state.places().get(node.name()).getOrElse(() -> nextPlace++);
        state = new State(state.places().put(node.name(), place), state.nodes().put(place, node), state.objects());
    }

    @Override
    public void remove(String name) {
        long place = state.places().get(name).get();
        state = new State(state.places().remove(name), state.nodes().remove(place), state.objects());
    }

    @Override
    public ClusterObjects objects() {
        return state.objects();
    }

    @Override
    public void setObjects(ClusterObjects objects) {
        state = new State(state.places(), state.nodes(), objects);
    }

    @Override
    public void fork() {
        saved.push(state);
    }

    @Override
    public void commit() {
        saved.pop();
    }

    @Override
    public void revert() {
        state = saved.pop();
    }

    @Override
    public SnapshotStore freeze() {
        return open();
    }

    @Override
    public SnapshotStore open() {
        BasicSnapshotStore copy = new BasicSnapshotStore();
        copy.state = state;
        copy.nextPlace = nextPlace;
        return copy;
    }
}
