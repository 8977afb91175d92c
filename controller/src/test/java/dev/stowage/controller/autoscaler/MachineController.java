package dev.stowage.controller.autoscaler;

import dev.stowage.controller.Eventually;
import dev.stowage.testdata.Nodes;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Stands in for Cluster API's controllers. It takes one step for each group in each round, so a Machine comes some time after its
 * order, its Node later, and the reference to that Node later still. Unless a Machine is marked, it removes the busiest.
 */
final class MachineController implements AutoCloseable {
    private static final String DEPLOYMENT = "cluster.x-k8s.io/deployment-name";

    final List<String> created = new CopyOnWriteArrayList<>();
    final List<String> deletedWithPods = new CopyOnWriteArrayList<>();

    private final KubernetesClient client;
    private final Thread thread = new Thread(this::run, "machine-controller");
    private volatile boolean closed;
    private boolean paused;

    MachineController(KubernetesClient client) {
        this.client = client;
        thread.start();
    }

    NonNamespaceOperation<GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            objects(String kind) {
        return client.genericKubernetesResources(new ResourceDefinitionContext.Builder()
                        .withGroup("cluster.x-k8s.io")
                        .withVersion("v1beta2")
                        .withKind(kind)
                        .withPlural(kind.toLowerCase(Locale.ROOT) + "s")
                        .withNamespaced(true)
                        .build())
                .inNamespace("fleet");
    }

    List<GenericKubernetesResource> machinesOf(String deployment) {
        return objects("Machine").withLabel(DEPLOYMENT, deployment).list().getItems();
    }

    private void run() {
        while (!closed) {
            try {
                reconcileAll();
            } catch (KubernetesClientException conflict) {
                // The next round tries again.
            }
            Eventually.pause(Duration.ofMillis(700));
        }
    }

    /** Waits for the round that is under way. */
    synchronized void setPaused(boolean chosen) {
        paused = chosen;
    }

    private synchronized void reconcileAll() {
        if (!paused) {
            objects("MachineDeployment").list().getItems().forEach(this::reconcile);
        }
    }

    private void reconcile(GenericKubernetesResource deployment) {
        String name = deployment.getMetadata().getName();
        List<GenericKubernetesResource> machines = machinesOf(name);
        int replicas = deployment.<Integer>get("spec", "replicas");
        if (machines.size() > replicas) {
            delete(machines.stream()
                    .max(Comparator.comparing(MachineController::isMarked)
                            .thenComparing(machine -> podsOf(machine).size()))
                    .orElseThrow());
            return;
        }
        machines.forEach(machine -> advance(machine, name));
        if (machines.size() < replicas) {
            GenericKubernetesResource machine = new GenericKubernetesResource();
            machine.setApiVersion(deployment.getApiVersion());
            machine.setKind("Machine");
            machine.setMetadata(new ObjectMetaBuilder()
                    .withName(name + "-" + created.size())
                    .addToLabels(DEPLOYMENT, name)
                    .build());
            machine.setAdditionalProperty("spec", deployment.get("spec", "template", "spec"));
            created.add(
                    objects("Machine").resource(machine).create().getMetadata().getName());
        }
    }

    static boolean isMarked(GenericKubernetesResource machine) {
        return machine.getMetadata().getAnnotations().containsKey("cluster.x-k8s.io/delete-machine");
    }

    /** The Machines of a group called broken fail. */
    private void advance(GenericKubernetesResource machine, String deployment) {
        if (machine.get("status", "phase") != null) {
            return;
        }
        if (deployment.equals("broken")) {
            machine.setAdditionalProperty("status", Map.of("phase", "Failed"));
        } else if (client.nodes().withName(nodeOf(machine)).get() == null) {
            Node node = Nodes.node(nodeOf(machine)).build();
            node.getMetadata().setUid(null);
            node.getMetadata()
                    .setAnnotations(Map.of(
                            "cluster.x-k8s.io/machine", machine.getMetadata().getName()));
            client.resource(node).create();
            return;
        } else {
            machine.setAdditionalProperty(
                    "status", Map.of("phase", "Running", "nodeRef", Map.of("name", nodeOf(machine))));
        }
        objects("Machine").resource(machine).updateStatus();
    }

    private static String nodeOf(GenericKubernetesResource machine) {
        return "ip-" + machine.getMetadata().getName();
    }

    private List<Pod> podsOf(GenericKubernetesResource machine) {
        return client.pods()
                .inAnyNamespace()
                .withField("spec.nodeName", nodeOf(machine))
                .list()
                .getItems();
    }

    private void delete(GenericKubernetesResource machine) {
        if (!podsOf(machine).isEmpty()) {
            deletedWithPods.add(machine.getMetadata().getName());
        }
        objects("Machine").resource(machine).delete();
        client.nodes().withName(nodeOf(machine)).delete();
    }

    @Override
    public void close() throws InterruptedException {
        closed = true;
        thread.join();
    }
}
