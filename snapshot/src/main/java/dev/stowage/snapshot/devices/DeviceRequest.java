package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Toleration;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;

/** A request in a claim: the first of its alternatives that can be met. A plain request has just one. */
public record DeviceRequest(String name, List<Alternative> alternatives) {

    /**
     * One way to meet a request.
     *
     * @param name the request's name, or {@code request/subrequest}
     * @param selectors CEL expressions that a device must all pass, after those of the class
     * @param count empty for all the devices that match
     */
    public record Alternative(
            String name,
            String deviceClass,
            List<String> selectors,
            OptionalLong count,
            boolean adminAccess,
            List<Toleration> tolerations,
            SortedMap<String, Quantity> capacity) {

        public Alternative {
            selectors = List.copyOf(selectors);
            tolerations = List.copyOf(tolerations);
            capacity = Sorted.copyOf(capacity);
        }
    }

    public DeviceRequest {
        alternatives = List.copyOf(alternatives);
    }

    /** Asks for any {@code count} devices of a class. */
    public static DeviceRequest of(String name, String deviceClass, long count) {
        return new DeviceRequest(
                name,
                List.of(new Alternative(
                        name, deviceClass, List.of(), OptionalLong.of(count), false, List.of(), new TreeMap<>())));
    }
}
