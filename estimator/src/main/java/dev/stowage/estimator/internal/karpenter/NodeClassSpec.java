package dev.stowage.estimator.internal.karpenter;

import dev.stowage.estimator.internal.machines.NodeSetup;
import dev.stowage.estimator.internal.machines.NodeSetup.Flavour;
import dev.stowage.estimator.internal.machines.NodeSetup.Kubelet;
import dev.stowage.estimator.internal.machines.NodeSetup.Threshold;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.model.Quantity;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * An EC2NodeClass.
 *
 * @param zoneIds the zones of its subnets, each with its id or an empty string. A manifest has none
 * @param hasReservations whether it selects capacity reservations
 */
public record NodeClassSpec(
        NodeSetup setup, SortedMap<String, String> zoneIds, boolean hasReservations, Optional<String> windowsBuild) {
    private static final Map<String, String> WINDOWS_BUILDS =
            Map.of("windows2019", "10.0.17763", "windows2022", "10.0.20348", "windows2025", "10.0.26100");

    private record Volume(String device, boolean isRoot, Optional<Long> bytes) {}

    /** Refuses what is not valid, naming the object and field. */
    public static NodeClassSpec of(Declaration declaration) {
        return declaration.convert(object -> read(StrictFields.open(object.getAdditionalProperties())));
    }

    private static NodeClassSpec read(StrictFields object) {
        StrictFields spec = object.child("spec", "kubelet", "blockDeviceMappings", "instanceStorePolicy");
        SortedMap<String, String> zoneIds = new TreeMap<>();
        for (StrictFields subnet :
                object.child("status").list("subnets", StrictFields::open).orElse(List.of())) {
            if (!subnet.text("zone").isEmpty()) {
                zoneIds.put(subnet.text("zone"), subnet.text("zoneID"));
            }
        }
        String family = imageFamily(spec);
        Flavour flavour = family.startsWith("windows")
                ? Flavour.WINDOWS
                : family.equals("bottlerocket") ? Flavour.BOTTLEROCKET : Flavour.LINUX;
        return new NodeClassSpec(
                new NodeSetup(
                        flavour,
                        kubelet(spec),
                        disk(
                                spec.list("blockDeviceMappings", NodeClassSpec::volume)
                                        .orElse(List.of()),
                                flavour),
                        spec.text("instanceStorePolicy").equals("RAID0")),
                zoneIds,
                !spec.list("capacityReservationSelectorTerms", term -> term)
                        .orElse(List.of())
                        .isEmpty(),
                Optional.ofNullable(WINDOWS_BUILDS.get(family)));
    }

    /** In lower case, such as {@code al2023}. */
    private static String imageFamily(StrictFields spec) {
        return spec.list("amiSelectorTerms", term -> StrictFields.open(term).text("alias")).orElse(List.of()).stream()
                .filter(alias -> !alias.isEmpty())
                .findFirst()
                .orElse(spec.text("amiFamily"))
                .replaceFirst("@.*", "")
                .toLowerCase(Locale.ROOT);
    }

    static Kubelet kubelet(StrictFields parent) {
        StrictFields kubelet = parent.child(
                "kubelet", "maxPods", "podsPerCore", "kubeReserved", "systemReserved", "evictionHard", "evictionSoft");
        return new Kubelet(
                kubelet.count("maxPods"),
                kubelet.count("podsPerCore"),
                kubelet.entries("kubeReserved", NodePoolSpec::quantity),
                kubelet.entries("systemReserved", NodePoolSpec::quantity),
                kubelet.entries("evictionHard", NodeClassSpec::threshold));
    }

    private static Threshold threshold(Object value) {
        String text = value.toString();
        return text.matches("\\d{1,3}(\\.\\d+)?%")
                ? new Threshold(0, Double.parseDouble(text.substring(0, text.length() - 1)))
                : new Threshold(NodePoolSpec.quantity(value).value(), 0);
    }

    private static Volume volume(Object value) {
        StrictFields mapping = StrictFields.open(value);
        return new Volume(
                mapping.text("deviceName"),
                mapping.text("rootVolume").equals("true"),
                mapping.child("ebs").get("volumeSize", NodePoolSpec::quantity).map(Quantity::value));
    }

    /** The volume that is marked as the root, or else the one on which the image keeps pods' data. */
    private static Optional<Long> disk(List<Volume> volumes, Flavour flavour) {
        List<String> devices =
                flavour == Flavour.BOTTLEROCKET ? List.of("/dev/xvdb") : List.of("/dev/xvda", "/dev/sda1");
        return volumes.stream()
                .filter(Volume::isRoot)
                .findFirst()
                .or(() -> volumes.stream()
                        .filter(volume -> devices.contains(volume.device()))
                        .findFirst())
                .flatMap(Volume::bytes);
    }
}
