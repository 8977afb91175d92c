package dev.stowage.estimator.internal.packing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Nodes in the order in which first-fit tries them, each with an upper bound on its room. The bound lets a scan pass a
 * full node without touching it; it never lets a pod in, which only the filters can.
 */
public final class Bins {
    private final int width;
    private final List<String> names = new ArrayList<>();
    private long[] room;

    public Bins(int width) {
        this.width = width;
        room = new long[16 * width];
    }

    /** Returns the new bin's number. */
    public int add(String nodeName, long[] free) {
        int bin = names.size();
        if ((bin + 1) * width > room.length) {
            room = Arrays.copyOf(room, 2 * room.length);
        }
        System.arraycopy(free, 0, room, bin * width, width);
        names.add(nodeName);
        return bin;
    }

    public int size() {
        return names.size();
    }

    public String name(int bin) {
        return names.get(bin);
    }

    public boolean mayHold(int bin, long[] demand) {
        for (int i = 0; i < width; i++) {
            if (demand[i] > room[bin * width + i]) {
                return false;
            }
        }
        return true;
    }

    /** The first bin from {@code start} on that may hold the demand, or else the number of bins. */
    public int firstThatMayHold(int start, long[] demand) {
        int bin = start;
        for (int size = size(); bin < size && !mayHold(bin, demand); ) {
            bin++;
        }
        return bin;
    }

    public void take(int bin, long[] demand) {
        for (int i = 0; i < width; i++) {
            room[bin * width + i] -= demand[i];
        }
    }
}
