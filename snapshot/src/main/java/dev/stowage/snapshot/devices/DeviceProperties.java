package dev.stowage.snapshot.devices;

import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** All that a selector can see of a device. Devices of one model share an instance, and with it CEL's results. */
public final class DeviceProperties {
    /** Whether several allocations may hold a device at once, each with a part of its capacity. */
    public enum Sharing {
        EXCLUSIVE,
        SHARED
    }

    private final String driver;
    private final SortedMap<String, Attribute> attributes;
    private final SortedMap<String, CapacityInfo> capacity;
    private final Sharing sharing;
    private final int hash;

    /** Names without a domain are in the driver's. */
    public DeviceProperties(
            String driver, Map<String, Attribute> attributes, Map<String, CapacityInfo> capacity, Sharing sharing) {
        this.driver = driver;
        this.attributes = Sorted.copyOf(attributes);
        this.capacity = Sorted.copyOf(capacity);
        this.sharing = sharing;
        this.hash = Objects.hash(driver, attributes, capacity, sharing);
    }

    public String driver() {
        return driver;
    }

    public SortedMap<String, Attribute> attributes() {
        return attributes;
    }

    public SortedMap<String, CapacityInfo> capacity() {
        return capacity;
    }

    public boolean allowsMultipleAllocations() {
        return sharing == Sharing.SHARED;
    }

    /** The attribute {@code domain/name}, which the driver may have published without its own domain. */
    public @Nullable Attribute attribute(String qualifiedName) {
        Attribute exact = attributes.get(qualifiedName);
        boolean inOwnDomain = qualifiedName.startsWith(driver) && qualifiedName.startsWith("/", driver.length());
        return exact == null && inOwnDomain ? attributes.get(qualifiedName.substring(driver.length() + 1)) : exact;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof DeviceProperties that
                        && hash == that.hash
                        && driver.equals(that.driver)
                        && sharing == that.sharing
                        && attributes.equals(that.attributes)
                        && capacity.equals(that.capacity));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return driver + attributes + capacity;
    }
}
