package dev.stowage.estimator.groups;

import dev.stowage.snapshot.input.Cluster;
import dev.stowage.testdata.TestFiles;
import java.util.List;

/** Objects in one line of YAML each. */
final class Inputs {
    private Inputs() {}

    static Cluster cluster(String... objects) {
        return Cluster.read(List.of(TestFiles.containing("---\n" + String.join("\n---\n", objects))));
    }

    static NodeGroups groups(String... objects) {
        return NodeGroups.of(cluster(objects));
    }

    static String node(String name, String labels, String allocatable) {
        return node(name, "labels: {" + labels + "}", "", "allocatable: {pods: 110, " + allocatable + "}");
    }

    static String node(String name, String metadata, String spec, String status) {
        return "{apiVersion: v1, kind: Node, metadata: {name: %s, uid: %s, %s}, spec: {%s}, status: {%s}}"
                .formatted(name, name, metadata, spec, status);
    }

    static String group(String name, String spec) {
        return "{apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: %s}, spec: {%s}}".formatted(name, spec);
    }

    static String pod(String name, String requests, String spec) {
        return "{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {containers: [{name: c, resources: {limits: {%s}}}], %s}}"
                .formatted(name, requests, spec);
    }

    static String daemonSet(String name, String selector) {
        return """
                {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: %s, uid: %s}, spec: {selector: {matchLabels: {a: b}},
                 template: {metadata: {labels: {a: b}}, spec: {nodeSelector: {%s}, containers: [{name: c, resources: {requests: {cpu: 100m}}}]}}}}""".formatted(name, name, selector);
    }
}
