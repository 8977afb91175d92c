package dev.stowage.simulator.internal.plugins.volumebinding;

import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.Reservation;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.VolumeBindingChoice;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pod's claims against a node.
 *
 * @param waiting the claims that wait for their first consumer, smallest first
 */
record VolumeFilter(List<Settled> settled, List<WaitingClaim> waiting) implements NodeFilter {
    private static final String OUT_OF_REACH = "node(s) didn't match PersistentVolume's node affinity";
    private static final String NO_VOLUME = "node(s) didn't find available persistent volumes to bind";
    private static final String NO_SPACE = "node(s) did not have enough free storage";
    private static final String VOLUME_GONE =
            "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)";
    private static final List<String> REASON_ORDER = List.of(OUT_OF_REACH, NO_VOLUME, NO_SPACE, VOLUME_GONE);

    /**
     * A claim whose volume is decided.
     *
     * @param reach null if every node can use it
     * @param inTree the volume, if CSI migration can give it another reach on some nodes
     */
    record Settled(
            ObjectKey claim,
            boolean exists,
            @Nullable NodeSelector reach,
            @Nullable VolumeInfo inTree) {
        @Nullable
        NodeSelector reachOn(NodeSpec node) {
            return inTree == null ? reach : inTree.boundAffinityOn(node);
        }

        Object signature() {
            return List.of(
                    exists,
                    Optional.ofNullable(reach),
                    Optional.ofNullable(inTree).map(volume -> Arrays.asList(volume.driver(), volume.inTree())));
        }

        static Settled bound(VolumeClaim claim, Storage storage) {
            Optional<VolumeInfo> volume = storage.volume(claim.volumeName());
            return new Settled(
                    claim.key(),
                    volume.isPresent(),
                    volume.map(VolumeInfo::nodeAffinity).orElse(null),
                    volume.filter(found -> found.inTree() != null).orElse(null));
        }
    }

    private record Fault(String reason, Supplier<String> detail) {}

    private record Outcome(List<Fault> faults, List<VolumeBindingChoice> choices) {}

    @Override
    public Verdict filter(NodeInfo node) {
        List<Fault> faults = bind(node.spec()).faults();
        if (faults.isEmpty()) {
            return Verdict.FITS;
        }
        return Verdict.rejected(() -> faults.stream()
                        .map(Fault::reason)
                        .sorted(Comparator.comparingInt(REASON_ORDER::indexOf))
                        .toList())
                .lasting()
                .unresolvable();
    }

    @Override
    public Reservation reserve(NodeInfo node) {
        List<VolumeBindingChoice> choices = bind(node.spec()).choices();
        return Reservation.of(
                objects -> objects.withStorage(Vector.ofAll(choices).foldLeft(objects.storage(), Storage::withChoice)));
    }

    @Override
    public List<String> details(List<NodeInfo> nodes) {
        return nodes.stream()
                .flatMap(node -> bind(node.spec()).faults().stream())
                .map(fault -> fault.detail().get())
                .distinct()
                .toList();
    }

    /** By class, what the claims would take of existing volumes; or, if they take none, of the node's free space. */
    Collection<VolumeScore.Share> sharesOn(NodeSpec node) {
        Map<String, VolumeScore.Share> existing = new HashMap<>();
        Map<String, VolumeScore.Share> provisioned = new HashMap<>();
        for (VolumeBindingChoice choice : bind(node).choices()) {
            WaitingClaim claim = waiting.stream()
                    .filter(other -> other.key().equals(choice.claim()))
                    .findFirst()
                    .orElseThrow();
            String name = claim.storageClass().name();
            Optional<VolumeInfo> volume = claim.storage().volume(choice.volumeName());
            if (volume.isPresent()) {
                existing.merge(
                        name, new VolumeScore.Share(claim.size(), volume.get().size()), VolumeScore.Share::plus);
            } else {
                claim.spaceOn(node, 0)
                        .ifPresent(space -> provisioned.merge(
                                name,
                                new VolumeScore.Share(claim.size(), space.total()),
                                (sum, next) ->
                                        new VolumeScore.Share(sum.requested() + next.requested(), sum.offered())));
            }
        }
        return existing.isEmpty() ? provisioned.values() : existing.values();
    }

    Object signature() {
        return List.of(
                settled.stream().map(Settled::signature).toList(),
                waiting.stream().map(WaitingClaim::signature).toList());
    }

    /** As in the scheduler, only the first fault among the settled claims counts, and the first among the waiting ones. */
    private Outcome bind(NodeSpec node) {
        Outcome outcome = new Outcome(new ArrayList<>(), new ArrayList<>());
        checkSettled(node).ifPresent(outcome.faults()::add);
        bindWaiting(node, outcome.choices()).ifPresent(outcome.faults()::add);
        return outcome;
    }

    private Optional<Fault> checkSettled(NodeSpec node) {
        for (Settled claim : settled) {
            NodeSelector reach = claim.reachOn(node);
            if (!claim.exists()) {
                return fault(VOLUME_GONE, () -> "the volume of claim " + claim.claim() + " does not exist");
            } else if (reach != null && !reach.matches(node.name(), node.labels())) {
                return fault(
                        OUT_OF_REACH, () -> "the volume of claim " + claim.claim() + " needs a node with " + reach);
            }
        }
        return Optional.empty();
    }

    private Optional<Fault> bindWaiting(NodeSpec node, List<VolumeBindingChoice> choices) {
        List<WaitingClaim> toProvision = new ArrayList<>();
        for (WaitingClaim claim : waiting) {
            String selected = claim.claim().selectedNode();
            if (selected != null && !selected.equals(node.name())) {
                return fault(
                        NO_VOLUME, () -> "claim " + claim.key() + " is being provisioned for the node " + selected);
            }
            Optional<VolumeBindingChoice> existing =
                    selected == null ? claim.takeExisting(node, choices) : Optional.empty();
            existing.ifPresentOrElse(choices::add, () -> toProvision.add(claim));
        }
        for (WaitingClaim claim : toProvision) {
            if (!claim.canProvisionOn(node)) {
                return fault(NO_VOLUME, claim::whyNoVolume);
            } else if (!claim.hasSpaceOn(node, choices)) {
                return fault(NO_SPACE, claim::whyNoSpace);
            }
            choices.add(claim.provisionOn(node));
        }
        return Optional.empty();
    }

    private static Optional<Fault> fault(String reason, Supplier<String> detail) {
        return Optional.of(new Fault(reason, detail));
    }
}
