package dev.stowage.controller.autoscaler;

import dev.stowage.controller.internal.Connections;
import dev.stowage.controller.provider.Machine;
import dev.stowage.controller.provider.NodeProvider;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Taint;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.InstantSource;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every change that the autoscaler makes. Each first asks whether this process may still act, and otherwise does nothing. */
final class Actions {
    private static final Logger LOG = LoggerFactory.getLogger(Actions.class);

    private final NodeProvider provider;
    private final ClusterApi api;
    private final BooleanSupplier allowed;
    private final Metrics metrics;
    private final InstantSource clock;
    private final Backoff backoff = new Backoff();

    Actions(NodeProvider provider, ClusterApi api, BooleanSupplier allowed, Metrics metrics, InstantSource clock) {
        this.provider = provider;
        this.api = api;
        this.allowed = allowed;
        this.metrics = metrics;
        this.clock = clock;
    }

    boolean areAllowed() {
        return allowed.getAsBoolean();
    }

    Set<String> backedOffGroups() {
        return backoff.groupsAt(clock.instant());
    }

    /** Says whether the provider took the order. If it refused, the group is backed off. */
    boolean create(NodeGroup group, NodeTemplate template) {
        if (!areAllowed() || backedOffGroups().contains(group.name())) {
            return false;
        }
        try {
            LOG.info("created {} in group {}", provider.create(group, template).nodeName(), group.name());
            metrics.nodesAdded.labelValues(group.name()).inc();
            return true;
        } catch (RuntimeException failure) {
            // While the API server is away this throws too, and so ends the loop without blaming the group.
            provider.machines();
            backOff(group.name(), Connections.describe(failure));
            return false;
        }
    }

    void backOff(String group, String cause) {
        LOG.warn("backing off from group {}: {}", group, cause);
        backoff.failed(group, clock.instant());
        metrics.failures.labelValues(group).inc();
    }

    void delete(Machine machine) {
        if (areAllowed()) {
            provider.delete(machine);
            LOG.info("deleted {} of group {}", machine.nodeName(), machine.group());
            metrics.nodesRemoved.labelValues(machine.group()).inc();
        }
    }

    void taint(String node, Taint taint) {
        if (areAllowed()) {
            api.taint(node, taint);
        }
    }

    void untaint(String node, String key) {
        if (areAllowed()) {
            api.untaint(node, key);
        }
    }

    void evict(Pod pod) {
        if (areAllowed() && api.evict(pod)) {
            metrics.evictions.inc();
            tell(
                    Metadata.key(pod),
                    "ScaleDown",
                    "evicted so that node " + pod.getSpec().getNodeName() + " can be removed");
        }
    }

    void tell(ObjectKey pod, String reason, String message) {
        if (areAllowed()) {
            api.tell(pod, reason, message);
        }
    }
}
