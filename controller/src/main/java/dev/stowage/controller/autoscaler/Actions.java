package dev.stowage.controller.autoscaler;

import dev.stowage.controller.internal.connection.Connections;
import dev.stowage.controller.provider.Machine;
import dev.stowage.controller.provider.NodeProvider;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Taint;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Every change that the autoscaler makes, and what it checks with the API server first. Each change asks whether this process may
 * still act, and otherwise does nothing.
 */
final class Actions {
    private static final Logger LOG = LoggerFactory.getLogger(Actions.class);

    private final NodeProvider provider;
    private final ApiServer api;
    private final BooleanSupplier allowed;
    private final Metrics metrics;

    Actions(NodeProvider provider, ApiServer api, BooleanSupplier allowed, Metrics metrics) {
        this.provider = provider;
        this.api = api;
        this.allowed = allowed;
        this.metrics = metrics;
    }

    boolean areAllowed() {
        return allowed.getAsBoolean();
    }

    Metrics metrics() {
        return metrics;
    }

    /** Empty if there is no such Node. */
    Optional<Boolean> readinessOf(String node) {
        return api.node(node).map(found -> new CoreConverter().node(found).ready());
    }

    boolean hasTaint(String node, String key) {
        return api.node(node).stream()
                .flatMap(found -> new CoreConverter().node(found).taints().stream())
                .anyMatch(taint -> taint.key().equals(key));
    }

    /** The pods for which the node must stay. One that is terminating is given its time. */
    List<Pod> podsKeeping(String node) {
        CoreConverter converter = new CoreConverter();
        return api.podsOn(node).stream()
                .filter(pod -> EvictionRules.keepsItsNode(converter.pod(pod)))
                .toList();
    }

    void awaitScheduler() {
        api.awaitScheduler();
    }

    /** Returns the cause if the provider refused. */
    Optional<String> create(Offering offering) {
        try {
            if (areAllowed()) {
                Machine machine = provider.create(offering.group(), offering.template());
                LOG.info("ordered {} in group {}", machine.nodeName(), machine.group());
                metrics.nodesAdded.labelValues(machine.group()).inc();
            }
            return Optional.empty();
        } catch (RuntimeException failure) {
            // While the API server is away this throws too, and so ends the loop without blaming the group.
            provider.machines();
            return Optional.of(Connections.describe(failure));
        }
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
