package dev.stowage.estimator.internal.machines;

import static dev.stowage.snapshot.model.Resources.CPU;
import static dev.stowage.snapshot.model.Resources.EPHEMERAL_STORAGE;
import static dev.stowage.snapshot.model.Resources.MEMORY;
import static dev.stowage.snapshot.model.Resources.PODS;

import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.catalogue.InstanceType;
import dev.stowage.estimator.internal.machines.NodeSetup.Flavour;
import dev.stowage.estimator.internal.machines.NodeSetup.Threshold;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** A node's capacity and allocatable, by its provider's rules. {@code docs/instance-types.md} states them. */
public final class MachineSize {
    private static final long MIB = 1L << 20;
    private static final long GIB = 1L << 30;
    private static final int KUBELET_PODS = 110;

    private final InstanceType type;
    private final Cloud cloud;
    private final NodeSetup setup;
    private final Map<String, Long> capacity = new HashMap<>();

    /** {@code knownMemory} is the capacity of a real node of the type. */
    public MachineSize(InstanceType type, Cloud cloud, NodeSetup setup, Optional<Long> knownMemory) {
        this.type = type;
        this.cloud = cloud;
        this.setup = setup;
        capacity.put(CPU, 1000L * type.vcpus());
        capacity.put(MEMORY, knownMemory.orElseGet(this::memory));
        capacity.put(EPHEMERAL_STORAGE, disk());
        capacity.put(PODS, (long) pods());
        addDevices();
    }

    public Resources capacity() {
        return resources(capacity);
    }

    public Resources allocatable() {
        Map<String, Long> left = new HashMap<>(capacity);
        long eviction = (setup.flavour() == Flavour.AZURE_KARPENTER ? 750 : 100) * MIB;
        reserve(left, CPU, reservedCpu(), 0);
        reserve(left, MEMORY, reservedMemory(), threshold("memory.available", new Threshold(eviction, 0), MEMORY));
        reserve(
                left,
                EPHEMERAL_STORAGE,
                reservedDisk(),
                threshold("nodefs.available", new Threshold(0, 10), EPHEMERAL_STORAGE));
        return resources(left);
    }

    private long threshold(String signal, Threshold usual, String resource) {
        return setup.kubelet().evictionHard().getOrDefault(signal, usual).of(capacity.getOrDefault(resource, 0L));
    }

    private void reserve(Map<String, Long> left, String resource, long usual, long eviction) {
        long reserved = amount(setup.kubelet().kubeReserved(), resource, usual)
                + amount(setup.kubelet().systemReserved(), resource, 0);
        left.put(resource, Math.max(0, left.getOrDefault(resource, 0L) - reserved - eviction));
    }

    private static long amount(Map<String, Quantity> stated, String resource, long usual) {
        Quantity quantity = stated.get(resource);
        if (quantity == null) {
            return usual;
        }
        return resource.equals(CPU) ? quantity.milliValue() : quantity.value();
    }

    /** What the kernel leaves of the advertised memory. */
    private long memory() {
        long advertised = type.memoryMib();
        if (cloud != Cloud.AWS) {
            return Math.max(0, advertised - advertised / 64 - (advertised > 3072 ? 144 : 16)) * MIB;
        }
        long usable = Math.max(0, advertised - (type.architecture().equals("arm64") ? 64 : 0));
        return (usable - (long) Math.ceil((double) usable * 0.075)) * MIB;
    }

    private long disk() {
        if (setup.usesLocalDisks() && type.count("local_nvme_gb") > 0) {
            return type.count("local_nvme_gb") * 1_000_000_000L;
        }
        return setup.disk().orElse(GIB * usualDiskGib());
    }

    /** What the file system of the provider's default disk holds. */
    private int usualDiskGib() {
        return switch (cloud) {
            case AWS ->
                switch (setup.flavour()) {
                    case WINDOWS -> 50;
                    case EKS_AUTO_MODE -> 80;
                    default -> 20;
                };
            case GCP -> 94;
            case AZURE -> 123;
        };
    }

    private int pods() {
        int pods = setup.kubelet().maxPods().orElseGet(this::usualPods);
        int perCore = setup.kubelet().podsPerCore().orElse(0);
        return perCore > 0 && setup.flavour() != Flavour.BOTTLEROCKET
                ? (int) Math.min(pods, (long) perCore * type.vcpus())
                : pods;
    }

    private int usualPods() {
        if (cloud != Cloud.AWS) {
            return cloud == Cloud.AZURE ? 250 : KUBELET_PODS;
        }
        return switch (setup.flavour()) {
            case WINDOWS -> KUBELET_PODS;
            case EKS_AUTO_MODE -> Math.min(addresses(), KUBELET_PODS);
            case EKS_MANAGED_GROUP -> Math.min(addresses(), type.vcpus() < 30 ? KUBELET_PODS : 250);
            default -> addresses();
        };
    }

    /** Each interface keeps one address for itself, and two pods of every node use the host's. */
    private int addresses() {
        int each = type.count("ipv4_per_eni");
        return each == 0 || type.count("enis") == 0 ? KUBELET_PODS : type.count("enis") * (each - 1) + 2;
    }

    private void addDevices() {
        if (setup.flavour() == Flavour.WINDOWS && cloud == Cloud.AWS) {
            capacity.put("vpc.amazonaws.com/PrivateIPv4Address", Math.max(0L, type.count("ipv4_per_eni") - 1L));
        }
        capacity.put(
                type.fact("gpu_manufacturer").filter("amd"::equalsIgnoreCase).isPresent()
                        ? "amd.com/gpu"
                        : "nvidia.com/gpu",
                (long) type.gpus());
        capacity.put("vpc.amazonaws.com/pod-eni", (long) type.count("pod_eni"));
        capacity.put("vpc.amazonaws.com/efa", (long) type.count("efa"));
        long accelerators = type.count("accelerator_count");
        String maker = type.fact("accelerator_manufacturer").orElse("");
        if (maker.equals("aws")) {
            capacity.put("aws.amazon.com/neuron", accelerators);
            capacity.put(
                    "aws.amazon.com/neuroncore",
                    accelerators
                            * switch (type.fact("accelerator_name").orElse("")) {
                                case "inferentia" -> 4;
                                case "trainium2" -> 8;
                                default -> 2;
                            });
        } else if (maker.equals("habana")) {
            capacity.put("habana.ai/gaudi", accelerators);
        }
    }

    private long reservedCpu() {
        long cores = type.vcpus();
        if (cloud == Cloud.GCP && type.isBurstable()) {
            return 1060;
        }
        return cloud == Cloud.AZURE
                ? 60 + 40 * band(cores, 1, 2) + 20 * band(cores, 2, 4) + 10 * band(cores, 4, cores)
                : 60 + 10 * band(cores, 1, 2) + 5 * band(cores, 2, 4) + 25 * band(cores, 4, cores) / 10;
    }

    private long reservedMemory() {
        long advertised = type.memoryMib() * MIB;
        if (cloud == Cloud.AWS) {
            boolean byAddresses = setup.flavour() == Flavour.LINUX || setup.flavour() == Flavour.EKS_MANAGED_GROUP;
            return (255 + 11L * (byAddresses ? addresses() : pods())) * MIB;
        }
        if (cloud == Cloud.AZURE && setup.flavour() != Flavour.AZURE_KARPENTER) {
            return Math.min((20L * pods() + 50) * MIB, advertised / 4);
        }
        return advertised < GIB
                ? 255 * MIB
                : (25 * band(advertised, 0, 4 * GIB)
                                + 20 * band(advertised, 4 * GIB, 8 * GIB)
                                + 10 * band(advertised, 8 * GIB, 16 * GIB)
                                + 6 * band(advertised, 16 * GIB, 128 * GIB)
                                + 2 * band(advertised, 128 * GIB, advertised))
                        / 100;
    }

    private long reservedDisk() {
        long disk = disk();
        return switch (cloud) {
            case AWS -> GIB;
            case GCP -> Math.min(Math.min(disk / 2, disk / 100 * 35 + 6 * GIB), 100 * GIB);
            case AZURE -> 0;
        };
    }

    /** The part of an amount that lies between two bounds. */
    private static long band(long amount, long from, long to) {
        return Math.max(0, Math.min(amount, to) - from);
    }

    /** The CSI driver of a provider's disks. */
    public static String diskDriver(Cloud cloud) {
        return switch (cloud) {
            case AWS -> "ebs.csi.aws.com";
            case GCP -> "pd.csi.storage.gke.io";
            case AZURE -> "disk.csi.azure.com";
        };
    }

    /** The label by which that driver names a node's zone. */
    public static String diskTopology(Cloud cloud) {
        return cloud == Cloud.GCP ? "topology.gke.io/zone" : "topology." + diskDriver(cloud) + "/zone";
    }

    /** How many of that driver's volumes the machine can attach, if that is known. */
    public OptionalInt attachLimit() {
        if (cloud != Cloud.AWS) {
            return OptionalInt.of(
                    cloud == Cloud.AZURE ? Math.min(32, 2 * type.vcpus()) : type.isBurstable() ? 15 : 127);
        }
        int slots = type.count("ebs_attachments");
        boolean shared =
                type.fact("ebs_attachment_type").filter("shared"::equals).isPresent();
        return slots == 0
                ? OptionalInt.empty()
                : OptionalInt.of(Math.max(1, slots - 1 - (shared ? Math.max(0, type.count("enis") - 1) : 0)));
    }

    /** Amounts in the units of {@link Resources}. */
    public static Resources resources(Map<String, Long> amounts) {
        Map<String, Quantity> quantities = new HashMap<>();
        amounts.forEach((name, amount) -> quantities.put(
                name,
                name.equals(CPU)
                        ? new Quantity(amount / 1000, (int) (amount % 1000) * 1_000_000)
                        : Quantity.of(amount)));
        return Resources.of(quantities);
    }
}
