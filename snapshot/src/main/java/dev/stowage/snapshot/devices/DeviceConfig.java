package dev.stowage.snapshot.devices;

import java.util.List;

/**
 * Parameters that only a driver understands.
 *
 * @param requests the requests that they apply to; all of them when empty
 * @param parameters JSON text
 */
public record DeviceConfig(Source source, List<String> requests, String driver, String parameters) {
    /** Who set the parameters. A claim's come after its classes' and override them. */
    public enum Source {
        CLASS,
        CLAIM
    }

    public DeviceConfig {
        requests = List.copyOf(requests);
    }
}
