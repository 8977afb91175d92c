package dev.stowage.estimator.internal.packing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Nodes in the order in which first-fit tries them, each with an upper bound on its room. The bound lets a scan pass a
 * full node without touching it; it never lets a pod in, which only the filters can. Changes since a {@link #mark} can
 * be rolled back.
 */
final class Bins {
    /** A state to roll back to. */
    record Mark(int bins, int changes) {}

    private final int width;
    private final List<String> names = new ArrayList<>();
    private long[] room;

    /** Pairs of a cell of {@link #room} and its former value. */
    private long[] journal = new long[0];

    private int changes;

    /** A change to a bin from this number on needs no journal, since a rollback would remove the bin. */
    private int journalled;

    Bins(int width) {
        this.width = width;
        room = new long[16 * width];
    }

    /** Returns the new bin's number. */
    int add(String nodeName, long[] free) {
        int bin = names.size();
        if ((bin + 1) * width > room.length) {
            room = Arrays.copyOf(room, 2 * room.length);
        }
        System.arraycopy(free, 0, room, bin * width, width);
        names.add(nodeName);
        return bin;
    }

    int size() {
        return names.size();
    }

    String name(int bin) {
        return names.get(bin);
    }

    boolean mayHold(int bin, long[] demand) {
        return lackingIn(bin, demand) == width;
    }

    /** The first dimension in which the bin has too little, or else the width. */
    private int lackingIn(int bin, long[] demand) {
        int i = 0;
        while (i < width && demand[i] <= room[bin * width + i]) {
            i++;
        }
        return i;
    }

    /** The first bin from {@code start} on that may hold the demand, or else the number of bins. */
    int firstThatMayHold(int start, long[] demand) {
        int size = size();
        int bin = start;
        while (bin < size) {
            int lacking = lackingIn(bin, demand);
            if (lacking == width) {
                break;
            }
            // The next bins most often lack the same, and a scan of one dimension is quick.
            long needed = demand[lacking];
            do {
                bin++;
            } while (bin < size && room[bin * width + lacking] < needed);
        }
        return bin;
    }

    /** How many times the bin may hold the demand, up to a limit. */
    int timesHeld(int bin, long[] demand, int limit) {
        long times = limit;
        for (int i = 0; i < width && times > 0; i++) {
            long free = room[bin * width + i];
            if (demand[i] > free) {
                return 0;
            }
            times = demand[i] == 0 ? times : Math.min(times, free / demand[i]);
        }
        return (int) times;
    }

    void take(int bin, long[] demand) {
        take(bin, demand, 1);
    }

    void take(int bin, long[] demand, int times) {
        for (int i = 0; i < width; i++) {
            set(bin, i, room[bin * width + i] - times * demand[i]);
        }
    }

    void setRoom(int bin, long[] free) {
        for (int i = 0; i < width; i++) {
            set(bin, i, free[i]);
        }
    }

    /** No demand fits the bin until its room is set again. */
    void close(int bin) {
        set(bin, 0, -1);
    }

    private void set(int bin, int dimension, long value) {
        int cell = bin * width + dimension;
        if (bin < journalled && room[cell] != value) {
            if (changes == journal.length) {
                journal = Arrays.copyOf(journal, 2 * changes + 16);
            }
            journal[changes++] = cell;
            journal[changes++] = room[cell];
        }
        room[cell] = value;
    }

    Mark mark() {
        journalled = size();
        return new Mark(size(), changes);
    }

    void rollBack(Mark mark) {
        for (; changes > mark.changes(); changes -= 2) {
            room[(int) journal[changes - 2]] = journal[changes - 1];
        }
        names.subList(mark.bins(), size()).clear();
        journalled = mark.bins();
    }

    /** No mark will be rolled back to. */
    void forgetMarks() {
        changes = 0;
        journalled = 0;
    }
}
