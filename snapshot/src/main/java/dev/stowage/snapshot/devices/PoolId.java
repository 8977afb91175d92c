package dev.stowage.snapshot.devices;

/** Names a pool of devices. */
public record PoolId(String driver, String name) implements Comparable<PoolId> {
    @Override
    public int compareTo(PoolId other) {
        return driver.equals(other.driver) ? name.compareTo(other.name) : driver.compareTo(other.driver);
    }

    @Override
    public String toString() {
        return driver + "/" + name;
    }
}
