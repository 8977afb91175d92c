package dev.stowage.benchmarks;

import dev.stowage.snapshot.input.Cluster;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Writes a cluster whose nodes each run 30 pods. Of every ten, one has anti-affinity, one a zone spread, and one a disruption budget. */
@SuppressWarnings("InlineFormatString") // The objects read better apart from the code.
final class RunningApps {
    static final int PODS_PER_NODE = 30;

    private static final String POD = """
            {"apiVersion":"v1","kind":"Pod","metadata":{"name":"%1$s-%2$d","labels":{"app":"%1$s"},\
            "ownerReferences":[{"kind":"ReplicaSet","name":"%1$s","controller":true}]},"spec":{%5$s"nodeName":"node-%2$d",\
            "containers":[{"name":"main","resources":{"requests":{"cpu":"%3$dm","memory":"%4$dMi"}}}]}}
            """;
    private static final String APART = """
            "affinity":{"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":\
            [{"topologyKey":"kubernetes.io/hostname","labelSelector":{"matchLabels":{"app":"%s"}}}]}},""";
    private static final String SPREAD = """
            "topologySpreadConstraints":[{"topologyKey":"topology.kubernetes.io/zone","maxSkew":2,\
            "whenUnsatisfiable":"DoNotSchedule","labelSelector":{"matchLabels":{"app":"%s"}}}],""";
    private static final String BUDGET = """
            {"apiVersion":"policy/v1","kind":"PodDisruptionBudget","metadata":{"name":"%1$s"},\
            "spec":{"maxUnavailable":%2$s,"selector":{"matchLabels":{"app":"%1$s"}}}}
            """;

    private final StringBuilder objects = new StringBuilder();
    private final Set<String> budgeted = new LinkedHashSet<>();

    /** Any other object, as JSON. */
    void add(String object) {
        objects.append(object);
    }

    /** The node's pod in this slot. {@code moreSpec} is empty, or fields that end in a comma. */
    void addPod(String app, int node, int slot, int milliCpu, int mebibytes, String moreSpec) {
        String rule = switch (slot % 10) {
            case 0 -> APART.formatted(app);
            case 1 -> SPREAD.formatted(app);
            default -> "";
        };
        add(String.format(Locale.ROOT, POD, app, node, milliCpu, mebibytes, rule + moreSpec));
        if (slot % 10 == 2) {
            budgeted.add(app);
        }
    }

    /** Adds the budgets, with this JSON value. */
    Cluster load(String maxUnavailable) {
        budgeted.forEach(app -> add(BUDGET.formatted(app, maxUnavailable)));
        return Cluster.loader()
                .read(
                        List.of(Path.of("-")),
                        new ByteArrayInputStream(objects.toString().getBytes(StandardCharsets.UTF_8)));
    }
}
