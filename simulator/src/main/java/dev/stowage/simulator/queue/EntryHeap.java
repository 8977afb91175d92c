package dev.stowage.simulator.queue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A binary heap whose entries know their position, so that any one can be removed without the scan of a PriorityQueue. */
final class EntryHeap {
    private final List<QueueEntry> entries = new ArrayList<>();
    private final Comparator<QueueEntry> order;

    EntryHeap(Comparator<QueueEntry> order) {
        this.order = order;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** The heap must not be empty. */
    QueueEntry first() {
        return entries.get(0);
    }

    void add(QueueEntry entry) {
        entry.position = entries.size();
        entries.add(entry);
        rise(entry);
    }

    /** Removes an entry that is in this heap, and returns it. */
    QueueEntry remove(QueueEntry entry) {
        QueueEntry last = entries.remove(entries.size() - 1);
        if (!last.equals(entry)) {
            put(last, entry.position);
            rise(last);
            sink(last);
        }
        return entry;
    }

    private void rise(QueueEntry entry) {
        while (entry.position > 0) {
            QueueEntry parent = entries.get((entry.position - 1) / 2);
            if (order.compare(parent, entry) <= 0) {
                return;
            }
            swap(parent, entry);
        }
    }

    private void sink(QueueEntry entry) {
        for (int left = 2 * entry.position + 1; left < entries.size(); left = 2 * entry.position + 1) {
            QueueEntry child = entries.get(left);
            if (left + 1 < entries.size() && order.compare(entries.get(left + 1), child) < 0) {
                child = entries.get(left + 1);
            }
            if (order.compare(entry, child) <= 0) {
                return;
            }
            swap(entry, child);
        }
    }

    private void swap(QueueEntry a, QueueEntry b) {
        int position = a.position;
        put(a, b.position);
        put(b, position);
    }

    private void put(QueueEntry entry, int position) {
        entries.set(position, entry);
        entry.position = position;
    }
}
