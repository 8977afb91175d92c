package dev.stowage.simulator.loop;

import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.Permit;
import dev.stowage.simulator.framework.PermitPlugin;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.framework.WaitingPods;
import dev.stowage.simulator.internal.ClaimUsers;
import dev.stowage.simulator.queue.QueuedPod;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.VolumeClaim;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes a pod from Reserve through Permit to its binding, or back to the queue. */
final class Binding implements WaitingPods {
    /** A pod that holds a node, the volume claims that Reserve bound for it, and the plugins that it waits for. */
    private static final class Reserved {
        final QueuedPod attempt;
        final String node;
        final List<VolumeClaim> volumeClaims;
        final Map<String, Instant> deadlines = new LinkedHashMap<>();
        Verdict verdict = Verdict.FITS;

        Reserved(QueuedPod attempt, String node, List<VolumeClaim> volumeClaims) {
            this.attempt = attempt;
            this.node = node;
            this.volumeClaims = volumeClaims;
        }

        void refuse(String plugin, String reason) {
            verdict = verdict.fits() ? Verdict.rejected(reason).by(plugin) : verdict;
        }

        boolean isDecided() {
            return !verdict.fits() || deadlines.isEmpty();
        }
    }

    private final LoopState loop;
    private final List<PermitPlugin> plugins;
    private final InstantSource clock;
    private final Map<ObjectKey, Reserved> waiting = new LinkedHashMap<>();

    Binding(LoopState loop, List<PermitPlugin> plugins, InstantSource clock) {
        this.loop = loop;
        this.plugins = List.copyOf(plugins);
        this.clock = clock;
    }

    /** Asks Permit about a pod that has just been placed in the snapshot, whose storage was {@code before} until then. */
    void begin(QueuedPod attempt, String node, Storage before) {
        PodInfo pod = attempt.pod();
        Reserved reserved = new Reserved(attempt, node, newlyBound(pod, before));
        loop.claims.of(pod).forEach(loop.claims::assume);
        if (!node.equals(pod.state().nominatedNode())) {
            loop.nominate(pod, null);
        }
        for (int i = 0; i < plugins.size() && reserved.verdict.fits(); i++) {
            Permit permit = plugins.get(i).permit(pod, node, this);
            if (permit instanceof Permit.Reject reject) {
                reserved.refuse(plugins.get(i).name(), reject.reason());
            } else if (permit instanceof Permit.Wait wait) {
                reserved.deadlines.put(plugins.get(i).name(), clock.instant().plus(wait.timeout()));
            }
        }
        waiting.put(pod.key(), reserved);
    }

    private List<VolumeClaim> newlyBound(PodInfo pod, Storage before) {
        Storage after = loop.snapshot.objects().storage();
        return pod.volumes().stream()
                .flatMap(volume -> after.claimOf(pod, volume).stream())
                .filter(claim -> before.choiceFor(claim.key()).isEmpty()
                        && after.choiceFor(claim.key()).isPresent())
                .toList();
    }

    /** Binds or sends back one pod whose wait is over, and tells whether there was one. */
    boolean finishOne() {
        Instant now = clock.instant();
        for (Reserved reserved : waiting.values()) {
            reserved.deadlines.forEach((plugin, deadline) -> {
                if (!deadline.isAfter(now) && !reserved.isDecided()) {
                    reserved.refuse(plugin, "rejected due to timeout at plugin " + plugin);
                }
            });
            if (reserved.isDecided()) {
                waiting.remove(reserved.attempt.pod().key());
                finish(reserved);
                return true;
            }
        }
        return false;
    }

    private void finish(Reserved reserved) {
        PodInfo pod = reserved.attempt.pod();
        if (!reserved.verdict.fits()) {
            Placement placement = Placement.refused(reserved.verdict);
            unreserve(reserved);
            loop.park(reserved.attempt, placement);
            loop.listener.failed(pod, placement, reserved.attempt.attempt());
            return;
        }
        loop.queue.done(reserved.attempt);
        loop.cluster.confirm(pod.key(), reserved.node);
        loop.claims.of(pod).forEach(loop.claims::confirm);
        reserved.volumeClaims.forEach(claim -> loop.events.raise(EventResource.VOLUME_CLAIM, claim, claim));

        loop.listener.bound(pod, reserved.node, reserved.attempt.attempt());
    }

    /** If the pod is waiting, takes its node away, since the pod or the node has changed under it. It will be tried again. */
    void cancel(ObjectKey pod) {
        Reserved reserved = waiting.remove(pod);
        if (reserved != null) {
            unreserve(reserved);
            loop.queue.park(reserved.attempt, List.of());
        }
    }

    private void unreserve(Reserved reserved) {
        PodInfo pod = reserved.attempt.pod();
        List<ObjectKey> claims = loop.claims.of(pod);
        loop.snapshot.removePod(pod.key(), reserved.node);
        loop.nominate(pod, null);
        claims.forEach(loop.claims::confirm);
        reserved.volumeClaims.stream()
                .filter(claim -> ClaimUsers.in(loop.snapshot).of(claim.key()).isEmpty())
                .forEach(loop.cluster::unbind);
        loop.events.podLeft(pod, reserved.node);
    }

    /** Now, if a decision has come from outside a step; otherwise the first timeout. */
    Optional<Instant> nextTimer() {
        return waiting.values().stream()
                .flatMap(reserved ->
                        reserved.isDecided() ? Stream.of(clock.instant()) : reserved.deadlines.values().stream())
                .min(Comparator.naturalOrder());
    }

    @Override
    public List<PodInfo> list() {
        return waiting.values().stream()
                .filter(reserved -> !reserved.isDecided())
                .map(reserved -> reserved.attempt.pod())
                .toList();
    }

    @Override
    public void allow(ObjectKey pod, String plugin) {
        Optional.ofNullable(waiting.get(pod)).ifPresent(reserved -> reserved.deadlines.remove(plugin));
    }

    @Override
    public void reject(ObjectKey pod, String plugin, String reason) {
        Optional.ofNullable(waiting.get(pod))
                .filter(reserved -> !reserved.isDecided())
                .ifPresent(reserved -> reserved.refuse(plugin, reason));
    }
}
