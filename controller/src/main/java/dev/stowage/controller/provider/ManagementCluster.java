package dev.stowage.controller.provider;

import dev.stowage.controller.internal.ApiReader;
import dev.stowage.controller.internal.ApiReader.Served;
import dev.stowage.controller.internal.connection.Connections;
import dev.stowage.estimator.internal.clusterapi.MachineGroup;
import dev.stowage.estimator.internal.clusterapi.MachineObject;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.utils.ApiVersionUtil;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The reads and writes of the {@link ClusterApiProvider}, in the cluster that holds the Machines. */
final class ManagementCluster {
    private static final Logger LOG = LoggerFactory.getLogger(ManagementCluster.class);
    private static final int ATTEMPTS = 10;

    private final KubernetesClient client;
    private final String namespace;
    private final String clusterName;
    private final Set<String> unreadTemplates = new HashSet<>();

    ManagementCluster(KubernetesClient client, String namespace, String clusterName) {
        this.client = client;
        this.namespace = namespace;
        this.clusterName = clusterName;
    }

    /**
     * The groups of the workload cluster, with their Machines and templates.
     *
     * @throws InputException if the server has no Cluster API, or it is not clear which Cluster is meant
     */
    List<MachineGroup> readGroups() {
        ApiReader reader = new ApiReader(client, ApiReader.PAGE, LOG::info);
        List<Served> kinds = new ArrayList<>();
        for (String apiGroup : MachineGroup.API_GROUPS) {
            for (String kind : List.of("MachineDeployment", "MachineSet", "MachinePool", "Machine")) {
                kinds.addAll(reader.served(apiGroup, kind));
            }
        }
        if (kinds.isEmpty()) {
            throw new InputException(client.getMasterUrl()
                    + " has no Cluster API; name the cluster that has with --management-kubeconfig");
        }
        List<MachineObject> objects = new ArrayList<>();
        kinds.forEach(kind -> reader.list(kind, namespace, tree -> objects.add(objectOf(tree))));
        objects.removeIf(object ->
                !clusterName.isEmpty() && !object.text("/spec/clusterName").equals(clusterName));
        List<MachineGroup> groups = MachineGroup.among(objects);
        List<String> clusters =
                groups.stream().map(MachineGroup::cluster).distinct().sorted().toList();
        if (clusters.size() > 1) {
            throw new InputException("there are groups of the Clusters " + String.join(", ", clusters)
                    + "; choose one with --cluster-name and --machine-namespace");
        }
        return groups.stream()
                .map(group -> group.withInfrastructure(templateOf(group.object(), reader)))
                .toList();
    }

    private MachineObject objectOf(JsonNode tree) {
        return MachineObject.of(
                client.getKubernetesSerialization().convertValue(tree, GenericKubernetesResource.class));
    }

    /** A group can do without it while it has nodes or states their size itself. */
    private Optional<MachineObject> templateOf(MachineObject group, ApiReader reader) {
        try {
            return reader.served(MachineGroup.INFRASTRUCTURE, MachineGroup.infrastructureRef(group, "kind")).stream()
                    .flatMap(
                            kind -> reader
                                    .find(kind.path(group.namespace()) + "/"
                                            + MachineGroup.infrastructureRef(group, "name"))
                                    .stream())
                    .map(this::objectOf)
                    .findFirst();
        } catch (KubernetesClientException refusal) {
            if (refusal.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
                throw refusal;
            }
            if (unreadTemplates.add(group.toString())) {
                LOG.warn("cannot read the infrastructure template of {}: {}", group, Connections.describe(refusal));
            }
            return Optional.empty();
        }
    }

    int replicasOf(MachineGroup group) {
        return replicasIn(scaleOf(group));
    }

    /**
     * Changes the replicas through the scale subresource, exactly once. The write names the version that it was made for, so when
     * the client repeats one whose answer was lost, it gets a conflict and finds the replicas as it wanted them.
     */
    void scale(MachineGroup group, IntUnaryOperator change) {
        ObjectNode scale = scaleOf(group);
        for (int attempt = 1; ; attempt++) {
            int wanted = change.applyAsInt(replicasIn(scale));
            scale.withObjectProperty("spec").put("replicas", wanted);
            try {
                client.raw(scalePath(group), "PUT", scale.toString());
                return;
            } catch (KubernetesClientException refusal) {
                if (refusal.getCode() != HttpURLConnection.HTTP_CONFLICT || attempt == ATTEMPTS) {
                    throw refusal;
                }
            }
            scale = scaleOf(group);
            if (replicasIn(scale) == wanted) {
                return;
            }
        }
    }

    private ObjectNode scaleOf(MachineGroup group) {
        return (ObjectNode) JsonMapper.shared().readTree(client.raw(scalePath(group), "GET", null));
    }

    private static int replicasIn(JsonNode scale) {
        return scale.at("/spec/replicas").asInt(0);
    }

    private static String scalePath(MachineGroup group) {
        MachineObject object = group.object();
        Served kind = new Served(
                object.source().getApiVersion(), object.kind(), object.kind().toLowerCase(Locale.ROOT) + "s");
        return "/" + kind.path(object.namespace()) + "/" + object.name() + "/scale";
    }

    /** A value of null takes the annotation off. */
    void annotate(MachineObject machine, String key, @Nullable String value) {
        ObjectNode patch = JsonMapper.shared().createObjectNode();
        patch.putObject("metadata").putObject("annotations").put(key, value);
        ResourceDefinitionContext machines = new ResourceDefinitionContext.Builder()
                .withGroup(machine.apiGroup())
                .withVersion(ApiVersionUtil.trimVersion(machine.source().getApiVersion()))
                .withKind("Machine")
                .withPlural("machines")
                .withNamespaced(true)
                .build();
        client.genericKubernetesResources(machines)
                .inNamespace(machine.namespace())
                .resource(machine.source())
                .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
    }
}
