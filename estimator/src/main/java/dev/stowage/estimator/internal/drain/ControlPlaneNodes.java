package dev.stowage.estimator.internal.drain;

import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Recognises the nodes that run the control plane. They may have nothing to evict, yet the cluster ends with them. */
final class ControlPlaneNodes {
    private static final String ROLE = "node-role.kubernetes.io/";
    private static final String OLD_ROLE = "kubernetes.io/role";
    private static final Set<String> ROLES = Set.of("control-plane", "controlplane", "master", "etcd", "api-server");
    private static final Set<String> COMPONENTS =
            Set.of("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler");

    private ControlPlaneNodes() {}

    /** The label, taint or static pod that marks the node as one, in words. */
    static Optional<String> markOn(NodeInfo node) {
        Stream<String> labels = ROLES.stream()
                .flatMap(role -> Stream.of(
                        node.labels().has(ROLE + role) ? ROLE + role : null,
                        role.equals(node.labels().get(OLD_ROLE)) ? OLD_ROLE + "=" + role : null))
                .filter(Objects::nonNull)
                .map(label -> "has the label " + label);
        Stream<String> taints = node.spec().taints().stream()
                .filter(taint -> taint.key().startsWith(ROLE)
                        && ROLES.contains(taint.key().substring(ROLE.length())))
                .map(taint -> "has the taint " + taint.key());
        Stream<String> pods = node.pods()
                .toJavaStream()
                .filter(ControlPlaneNodes::isComponent)
                .map(pod -> "runs the static pod " + pod);
        return Stream.concat(labels, Stream.concat(taints, pods)).min(String::compareTo);
    }

    /** The kubelet names a static pod after its file's pod and the node. */
    private static boolean isComponent(PodInfo pod) {
        return pod.isMirror() && COMPONENTS.stream().anyMatch(name -> pod.name().startsWith(name + "-"));
    }
}
