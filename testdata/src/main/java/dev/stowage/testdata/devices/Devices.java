package dev.stowage.testdata.devices;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Builds the objects of resource.k8s.io from the fields of their specs, in YAML's flow style. Safe for several threads. */
public final class Devices {
    public static final String DRIVER = "gpu.example.com";

    private static final YAMLMapper YAML = new YAMLMapper();

    private Devices() {}

    public static <T> T parse(Class<T> type, String yaml) {
        return YAML.readValue(yaml, type);
    }

    public static DeviceClass deviceClass(String name, String specFields) {
        return parse(DeviceClass.class, "{metadata: {name: " + name + "}, spec: {" + specFields + "}}");
    }

    /** A claim in the default namespace, from the fields of {@code spec.devices}. */
    public static ResourceClaim claim(String name, String devicesFields) {
        return parse(ResourceClaim.class, "{metadata: {name: " + name + "}, spec: {devices: {" + devicesFields + "}}}");
    }

    /** A slice of {@link #DRIVER}. */
    public static ResourceSlice slice(String name, String specFields) {
        return parse(
                ResourceSlice.class,
                "{metadata: {name: " + name + "}, spec: {driver: " + DRIVER + ", " + specFields + "}}");
    }

    /** A node's only slice, with the devices {@code gpu-0}, {@code gpu-1} and so on, each with further fields. */
    public static ResourceSlice local(String node, int count, IntFunction<String> deviceFields) {
        return slice(
                node, "nodeName: " + node + ", pool: {name: " + node + "}, devices: " + devices(count, deviceFields));
    }

    /** A list of the devices {@code gpu-0}, {@code gpu-1} and so on. */
    public static String devices(int count, IntFunction<String> fields) {
        return IntStream.range(0, count)
                .mapToObj(i -> "{name: gpu-" + i + ", " + fields.apply(i) + "}")
                .toList()
                .toString();
    }

    /** A request for devices of the class {@code gpu}, with further fields of {@code exactly}. */
    public static String request(String name, String fields) {
        return "{name: " + name + ", exactly: {deviceClassName: gpu, " + fields + "}}";
    }

    /** The field {@code selectors}, with one expression. */
    public static String selector(String expression) {
        return "selectors: [{cel: {expression: '" + expression.replace("'", "''") + "'}}]";
    }
}
