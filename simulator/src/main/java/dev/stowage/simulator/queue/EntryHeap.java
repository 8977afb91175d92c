package dev.stowage.simulator.queue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A binary heap whose entries know their position, so that any one can be removed without the scan of a PriorityQueue. */
final class EntryHeap {
    private final List<Entry> entries = new ArrayList<>();
    private final Comparator<Entry> order;

    EntryHeap(Comparator<Entry> order) {
        this.order = order;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** The heap must not be empty. */
    Entry first() {
        return entries.get(0);
    }

    void add(Entry entry) {
        entry.position = entries.size();
        entries.add(entry);
        rise(entry);
    }

    /** Removes an entry that is in this heap, and returns it. */
    Entry remove(Entry entry) {
        Entry last = entries.remove(entries.size() - 1);
        if (!last.equals(entry)) {
            put(last, entry.position);
            rise(last);
            sink(last);
        }
        return entry;
    }

    private void rise(Entry entry) {
        while (entry.position > 0) {
            Entry parent = entries.get((entry.position - 1) / 2);
            if (order.compare(parent, entry) <= 0) {
                return;
            }
            swap(parent, entry);
        }
    }

    private void sink(Entry entry) {
        for (int left = 2 * entry.position + 1; left < entries.size(); left = 2 * entry.position + 1) {
            Entry child = entries.get(left);
            if (left + 1 < entries.size() && order.compare(entries.get(left + 1), child) < 0) {
                child = entries.get(left + 1);
            }
            if (order.compare(entry, child) <= 0) {
                return;
            }
            swap(entry, child);
        }
    }

    private void swap(Entry a, Entry b) {
        int position = a.position;
        put(a, b.position);
        put(b, position);
    }

    private void put(Entry entry, int position) {
        entries.set(position, entry);
        entry.position = position;
    }
}
