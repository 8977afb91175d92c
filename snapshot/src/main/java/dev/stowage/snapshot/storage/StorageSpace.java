package dev.stowage.snapshot.storage;

/** Room for new volumes, in bytes: for all of them together, and for any one. */
public record StorageSpace(long total, long largestVolume) {
    public static final StorageSpace NONE = new StorageSpace(0, 0);

    /** What is left once volumes of this size in all have been made. */
    public StorageSpace less(long used) {
        long left = Math.max(0, total - used);
        return used == 0 ? this : new StorageSpace(left, Math.min(largestVolume, left));
    }

    /** The room without volumes of this size in all. A limit on one volume stays, if it is below the total. */
    StorageSpace plus(long freed) {
        return new StorageSpace(total + freed, largestVolume < total ? largestVolume : largestVolume + freed);
    }
}
