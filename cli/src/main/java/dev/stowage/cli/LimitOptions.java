package dev.stowage.cli;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The Cluster Autoscaler's limits, under its flag names. All are off by default. */
final class LimitOptions {
    private static final Pattern RANGE = Pattern.compile("(?:(\\d{1,9}):)?(\\d{1,9})");

    @Option(
            names = "--max-nodes-total",
            paramLabel = "N",
            description = "The most nodes in the cluster. 0 is no limit.")
    int maxNodesTotal;

    @Option(names = "--max-nodes-per-scaleup", paramLabel = "N", description = "The most nodes to add. 0 is no limit.")
    int maxNodesPerScaleUp;

    @Option(names = "--cores-total", paramLabel = "[MIN:]MAX", description = "The most cores in the cluster.")
    @Nullable
    String coresTotal;

    @Option(names = "--memory-total", paramLabel = "[MIN:]MAX", description = "The most memory in the cluster, in GiB.")
    @Nullable
    String memoryTotal;

    @Option(
            names = "--gpu-total",
            paramLabel = "[TYPE:][MIN:]MAX",
            description =
                    "The most GPUs in the cluster. TYPE is a resource, a DRA driver or an accelerator label's value. May be repeated.")
    List<String> gpuTotals = new ArrayList<>();

    @Option(
            names = "--expendable-pods-priority-cutoff",
            paramLabel = "N",
            description = "Pods of a lower priority get no new node.")
    int priorityCutoff = Integer.MIN_VALUE;

    Limiter limiter() {
        List<Limiter> limiters = new ArrayList<>();
        if (notNegative("--max-nodes-total", maxNodesTotal) > 0) {
            limiters.add(Limiter.maxNodesTotal(maxNodesTotal));
        }
        if (notNegative("--max-nodes-per-scaleup", maxNodesPerScaleUp) > 0) {
            limiters.add(Limiter.maxNodesPerScaleUp(maxNodesPerScaleUp));
        }
        if (coresTotal != null) {
            limiters.add(Limiter.coresTotal(maximum("--cores-total", coresTotal)));
        }
        if (memoryTotal != null) {
            limiters.add(Limiter.memoryTotal(maximum("--memory-total", memoryTotal) << 30));
        }
        for (String total : gpuTotals) {
            String type = typePrefix(total);
            long most = maximum("--gpu-total", total.substring(type.length()));
            limiters.add(
                    type.isEmpty()
                            ? Limiter.gpuTotal(most)
                            : Limiter.gpuTotal(type.substring(0, type.length() - 1), most));
        }
        return Limiter.all(limiters);
    }

    /** The type with its colon, or an empty string. */
    private static String typePrefix(String total) {
        return total.matches("\\d+(:\\d+)?") ? "" : total.substring(0, total.indexOf(':') + 1);
    }

    /** Refuses a limit on a type of GPU that no node has or could have, which would limit nothing. */
    void checkGpuTypes(Cluster cluster, NodeGroups groups) {
        List<String> wanted = gpuTotals.stream()
                .map(LimitOptions::typePrefix)
                .filter(prefix -> !prefix.isEmpty())
                .map(prefix -> prefix.substring(0, prefix.length() - 1))
                .toList();
        if (wanted.isEmpty()) {
            return;
        }
        SortedSet<String> known = new TreeSet<>();
        cluster.state().nodes().forEach(node -> known.addAll(Accelerators.gpuTypesOn(node)));
        groups.all()
                .flatMap(NodeGroup::offerings)
                .forEach(offering ->
                        known.addAll(Accelerators.gpuTypesOn(offering.template().emptyNode("new"))));
        for (String type : wanted) {
            boolean comesLater = cluster.declarations("Timeline").stream()
                    .anyMatch(timeline -> timeline.object()
                            .getAdditionalProperties()
                            .toString()
                            .contains(type));
            if (!known.contains(type) && !comesLater) {
                String hint = Suggestions.didYouMean(type, known);
                throw new InputException("--gpu-total: no node or group has GPUs of the type \"" + type + "\""
                        + (hint.isEmpty() && !known.isEmpty() ? "; the types are " + String.join(", ", known) : hint));
            }
        }
    }

    private static int notNegative(String flag, int value) {
        if (value < 0) {
            throw new InputException(flag + ": must be zero or more, not " + value);
        }
        return value;
    }

    /** The minimum is accepted so that the autoscaler's own flags can be pasted, and plays no part in adding nodes. */
    private static long maximum(String flag, String range) {
        Matcher parts = RANGE.matcher(range);
        if (!parts.matches()) {
            throw new InputException(
                    flag + ": \"" + range + "\" is not MAX or MIN:MAX in whole numbers, such as 0:320");
        }
        long most = Long.parseLong(parts.group(2));
        if (parts.group(1) != null && Long.parseLong(parts.group(1)) > most) {
            throw new InputException(flag + ": in \"" + range + "\" the minimum is above the maximum; write MIN:MAX");
        }
        return most;
    }
}
