package dev.stowage.snapshot.devices;

import java.util.List;

/**
 * Ties together the devices of a claim by an attribute, which they must all have.
 *
 * @param requests the requests or subrequests that it binds; all of them when empty
 */
public record DeviceConstraint(Kind kind, String attribute, List<String> requests) {
    /** Whether the values must be all the same or all different. */
    public enum Kind {
        MATCH,
        DISTINCT
    }

    public DeviceConstraint {
        requests = List.copyOf(requests);
    }

    public boolean binds(DeviceRequest request, DeviceRequest.Alternative alternative) {
        return requests.isEmpty() || requests.contains(request.name()) || requests.contains(alternative.name());
    }

    @Override
    public String toString() {
        return (kind == Kind.MATCH ? "matchAttribute " : "distinctAttribute ") + attribute;
    }
}
