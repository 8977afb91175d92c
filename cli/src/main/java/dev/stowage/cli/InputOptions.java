package dev.stowage.cli;

import dev.stowage.estimator.changes.NodeLoss;
import dev.stowage.snapshot.ProgressListener;
import dev.stowage.snapshot.StoreKind;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.ClusterLoader;
import dev.stowage.snapshot.input.HpaBound;
import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.ObjectKey;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The files to read, and how to read them. */
final class InputOptions {
    private static final Pattern WORKLOAD = Pattern.compile("([A-Za-z]+)(?:\\.[a-z0-9.]+)?/((?:[^/=]+/)?[^/=]+)");
    private static final Pattern SCALE = Pattern.compile(WORKLOAD + "=(\\d{1,9})");
    private static final Map<String, String> KINDS = Map.ofEntries(
            Map.entry("deploy", "Deployment"),
            Map.entry("rs", "ReplicaSet"),
            Map.entry("rc", "ReplicationController"),
            Map.entry("sts", "StatefulSet"),
            Map.entry("ds", "DaemonSet"),
            Map.entry("job", "Job"),
            Map.entry("cj", "CronJob"),
            Map.entry("ro", "Rollout"),
            Map.entry("dc", "DeploymentConfig"),
            Map.entry("clone", "CloneSet"));

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Dumps and manifests: YAML or JSON, plain or gzipped, a folder, or - for standard input.")
    List<Path> files = List.of();

    @Option(
            names = "--scale",
            paramLabel = "KIND/NS/NAME=N",
            description = "Sets a workload's replica count. May be repeated.")
    List<String> scales = new ArrayList<>();

    @Option(
            names = "--lose-nodes",
            paramLabel = "SELECTOR",
            description =
                    "Loses the nodes with these labels, so that their pods are pending again. A lost zone's Nodes stay registered and unreachable. May be repeated.")
    List<String> lostNodes = new ArrayList<>();

    @Option(names = "--delete-lost-nodes", description = "Asks about the time after a lost zone's Nodes are deleted.")
    boolean deletesLostNodes;

    @Option(
            names = "--hpa",
            paramLabel = "min|max",
            description =
                    "Sets every workload that has a HorizontalPodAutoscaler or a ScaledObject to this end of its range.")
    @Nullable
    HpaBound hpa;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The namespace of the manifests that state none.")
    @Nullable
    String namespace;

    @Option(
            names = "--ignore-kind",
            paramLabel = "KIND",
            split = ",",
            description = "Skips the objects of a kind that may make pods and is not evaluated. May be repeated.")
    List<String> ignoredKinds = new ArrayList<>();

    @Option(
            names = "--kubernetes-version",
            paramLabel = "X.Y[.Z]",
            description = "Follows the scheduler of this version. By default, the newest kubelet's.")
    @Nullable
    String version;

    @Option(names = "--no-dra", description = "Ignores resource claims and devices.")
    boolean noDra;

    @Option(
            names = "--store",
            paramLabel = "STORE",
            description = "delta (the default) or basic. Both give the same answer.")
    StoreKind store = StoreKind.DELTA;

    Cluster load(InputStream standardInput, List<Path> moreFiles, ProgressListener progress) {
        ClusterLoader loader = Cluster.loader().withStore(store).withProgress(progress);
        loader = hpa == null ? loader : loader.withHpasAt(hpa);
        loader = namespace == null ? loader : loader.inNamespace(namespace);
        for (String kind : ignoredKinds) {
            loader = loader.ignoringKind(kind);
        }
        if (version != null) {
            String given = version;
            loader = loader.withKubernetesVersion(
                    Fields.in("--kubernetes-version", () -> KubernetesVersion.parse(given)));
        }
        for (String scale : scales) {
            Matcher parts = SCALE.matcher(scale);
            if (!parts.matches()) {
                throw new InputException("--scale: \"" + scale
                        + "\" is not KIND/NAMESPACE/NAME=REPLICAS, such as deployment/shop/web=30");
            }
            loader = loader.scaling(
                    kind(parts.group(1)), ObjectKey.parse(parts.group(2)), Integer.parseInt(parts.group(3)));
        }
        return (noDra ? loader.withoutDra() : loader)
                .read(Stream.concat(files.stream(), moreFiles.stream()).toList(), standardInput);
    }

    Optional<NodeLoss> lossIn(Cluster cluster) {
        if (lostNodes.isEmpty()) {
            if (deletesLostNodes) {
                throw new InputException("--delete-lost-nodes: no node is lost; say which with --lose-nodes");
            }
            return Optional.empty();
        }
        try {
            return Optional.of(
                    deletesLostNodes ? NodeLoss.afterDeletion(cluster, lostNodes) : NodeLoss.of(cluster, lostNodes));
        } catch (InputException problem) {
            throw problem.at("--lose-nodes");
        }
    }

    /** Whether the text has the form KIND/NAMESPACE/NAME. */
    static boolean namesWorkload(String text) {
        return workloadName(text).isPresent();
    }

    static Workload workloadNamed(String flag, String text, Cluster cluster) {
        String name = workloadName(text).orElseThrow();
        return cluster.workloads().stream()
                .filter(workload -> workload.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new InputException(flag + ": the input has no " + name
                        + Suggestions.didYouMean(
                                name,
                                cluster.workloads().stream()
                                        .map(Workload::toString)
                                        .toList())));
    }

    private static Optional<String> workloadName(String text) {
        Matcher parts = WORKLOAD.matcher(text);
        return parts.matches()
                ? knownKind(parts.group(1)).map(kind -> kind + " " + ObjectKey.parse(parts.group(2)))
                : Optional.empty();
    }

    private static String kind(String given) {
        return knownKind(given)
                .orElseThrow(() -> new InputException("--scale: \"" + given + "\" is not a kind of workload"
                        + Suggestions.didYouMean(given, KINDS.values())));
    }

    /** As kubectl takes it: in any case, plural or abbreviated. */
    private static Optional<String> knownKind(String given) {
        return KINDS.entrySet().stream()
                .filter(kind -> Stream.of(kind.getKey(), kind.getValue(), kind.getValue() + "s")
                        .anyMatch(given::equalsIgnoreCase))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
