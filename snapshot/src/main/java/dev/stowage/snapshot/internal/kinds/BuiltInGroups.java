package dev.stowage.snapshot.internal.kinds;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Kubernetes' own API groups, with their kinds that make no pods and that Stowage has no use for. */
public final class BuiltInGroups {
    /** Each line is a group and its kinds. Other groups under {@code k8s.io}, such as Spark's operator's, hold custom resources. */
    private static final Map<String, List<String>> UNREAD_KINDS = """
            core APIGroup APIVersions Binding ComponentStatus Config ConfigMap Endpoints Event PodTemplate Secret ServiceAccount Status
            admissionregistration.k8s.io MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration \
            ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration
            apiextensions.k8s.io CustomResourceDefinition
            apiregistration.k8s.io APIService
            apps ControllerRevision
            autoscaling Scale
            batch
            certificates.k8s.io CertificateSigningRequest ClusterTrustBundle PodCertificateRequest
            coordination.k8s.io Lease LeaseCandidate
            discovery.k8s.io EndpointSlice
            events.k8s.io Event
            flowcontrol.apiserver.k8s.io FlowSchema PriorityLevelConfiguration
            metrics.k8s.io NodeMetrics
            networking.k8s.io IPAddress Ingress IngressClass NetworkPolicy ServiceCIDR
            node.k8s.io
            policy Eviction PodSecurityPolicy
            rbac.authorization.k8s.io ClusterRole ClusterRoleBinding Role RoleBinding
            resource.k8s.io ResourcePoolStatusRequest
            scheduling.k8s.io PodGroup Workload
            storage.k8s.io VolumeAttributesClass
            """.lines()
            .map(line -> List.of(line.split(" ")))
            .collect(Collectors.toMap(
                    words -> words.get(0).equals("core") ? "" : words.get(0), words -> words.subList(1, words.size())));

    private static final Set<String> CLOSED = Set.of("", "apps", "autoscaling", "batch", "policy");

    private BuiltInGroups() {}

    /** The group of a custom resource always has a dot. */
    public static boolean contains(String group) {
        return !group.contains(".") || UNREAD_KINDS.containsKey(group);
    }

    public static List<String> unreadKindsOf(String group) {
        return UNREAD_KINDS.getOrDefault(group, List.of());
    }

    /** Whether Stowage knows all the group's kinds. Newer versions of Kubernetes add kinds to the others. */
    public static boolean isClosed(String group) {
        return CLOSED.contains(group);
    }
}
