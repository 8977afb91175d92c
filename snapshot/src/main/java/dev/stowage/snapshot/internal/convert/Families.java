package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.Resources;
import org.jspecify.annotations.Nullable;

/**
 * What was made of the last pod of each owner, by the hash of the owner's name. Owners with the same hash share an entry,
 * which their words then tell apart. A look-up reads one object, where a HashMap would read four that are rarely in the cache.
 */
final class Families {
    /** The table is emptied when it would grow beyond this. */
    private static final int MOST_SLOTS = 1 << 15;

    static final class Family {
        private final int hash;

        /** The {@link Spelling} of the namespace, owner and labels. */
        @Nullable
        Object[] words = Spelling.UNKNOWN;

        String namespace = "";

        @Nullable
        Owner owner;

        Labels labels = Labels.NONE;

        PodConverter.@Nullable Shaped shaped;

        /** The spelling of the status, and what it shows the pod to hold if that is not what its spec says. */
        @Nullable
        Object[] statusWords = Spelling.UNKNOWN;

        @Nullable
        Resources resized;

        private Family(int hash) {
            this.hash = hash;
        }
    }

    private @Nullable Family[] slots = new Family[4];
    private int size;

    @Nullable
    Family find(String ownerName) {
        return slots[slotOf(ownerName.hashCode())];
    }

    Family findOrAdd(String ownerName) {
        Family family = find(ownerName);
        if (family == null) {
            if (2 * size >= slots.length) {
                grow();
            }
            family = new Family(ownerName.hashCode());
            add(family);
        }
        return family;
    }

    private void add(Family family) {
        slots[slotOf(family.hash)] = family;
        size++;
    }

    private void grow() {
        @Nullable Family[] old = slots;
        slots = new Family[Math.min(MOST_SLOTS, 4 * old.length)];
        size = 0;
        for (int i = 0; i < old.length && old.length < MOST_SLOTS; i++) {
            if (old[i] != null) {
                add(old[i]);
            }
        }
    }

    /** The slot with this hash, or else the free one where it belongs. */
    private int slotOf(int hash) {
        int slot = ((hash * 0x9E3779B9) >>> 16) & (slots.length - 1);
        while (slots[slot] != null && slots[slot].hash != hash) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }
}
