package dev.stowage.snapshot.devices;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a claim asks for, with defaults applied. It is equal for claims that differ only in name. */
public final class ClaimSpec {
    private final List<DeviceRequest> requests;
    private final List<DeviceConstraint> constraints;
    private final List<DeviceConfig> config;
    private final int hash;

    public ClaimSpec(List<DeviceRequest> requests, List<DeviceConstraint> constraints, List<DeviceConfig> config) {
        this.requests = List.copyOf(requests);
        this.constraints = List.copyOf(constraints);
        this.config = List.copyOf(config);
        this.hash = Objects.hash(requests, constraints, config);
    }

    public List<DeviceRequest> requests() {
        return requests;
    }

    public List<DeviceConstraint> constraints() {
        return constraints;
    }

    public List<DeviceConfig> config() {
        return config;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof ClaimSpec that
                        && hash == that.hash
                        && requests.equals(that.requests)
                        && constraints.equals(that.constraints)
                        && config.equals(that.config));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return requests + " " + constraints + " " + config;
    }
}
