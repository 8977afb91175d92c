package dev.stowage.dra.internal;

import java.util.ArrayList;
import java.util.List;

/**
 * A depth-first search over requests, their options and their devices. Its shortcuts only skip branches that hold
 * neither a solution nor an error, so it finds what a plain search would find first.
 */
final class DeviceSearch {
    /** A device picked for a request. */
    record Pick(ResolvedAlternative option, DeviceState device) {}

    enum Style {
        WITH_SHORTCUTS,
        /** Every step that the scheduler takes, with its {@link AllocatorFaults}. */
        STEP_BY_STEP,
        /** The same, and a partition that is passed over keeps its counters. */
        LOSING_COUNTERS
    }

    private final List<ResolvedRequest> slots;
    private final Style style;
    private final SearchBudget budget;
    private final List<Pick> picks = new ArrayList<>();

    /** Most searches never take a pick back, and they should not pay for looking ahead. */
    private boolean looksAhead;

    DeviceSearch(List<ResolvedRequest> slots, Style style, long stepBudget) {
        this.slots = slots;
        this.style = style;
        this.budget = new SearchBudget(stepBudget);
    }

    /** Whether there is a solution. It uses up the inventory that the slots were resolved against. */
    boolean run() {
        return fill(0);
    }

    List<Pick> picks() {
        return picks;
    }

    private boolean fill(int slot) {
        if (slot == slots.size()) {
            return true;
        }
        for (ResolvedAlternative option : slots.get(slot).options()) {
            if (option.count() > 0 && option.count() <= roomInClaim(slot)) {
                boolean solved =
                        option.wantsAll() ? pickAll(slot, option, 0) : pickSome(slot, option, (int) option.count(), 0);
                if (solved) {
                    return true;
                }
            }
        }
        return false;
    }

    private long roomInClaim(int slot) {
        int claim = slots.get(slot).claimIndex();
        long room = ResolvedRequest.MAX_DEVICES;
        for (int i = picks.size() - 1; i >= 0 && picks.get(i).option.claimIndex == claim; i--) {
            room--;
        }
        for (int later = slot + 1; later < slots.size() && slots.get(later).claimIndex() == claim; later++) {
            room -= slots.get(later).fewestDevices();
        }
        return room;
    }

    private boolean pickAll(int slot, ResolvedAlternative option, int position) {
        if (position == option.candidates.size()) {
            return fill(slot + 1);
        }
        budget.spend(1);
        DeviceState device = option.candidates.get(position);
        if (!option.canUse(device)) {
            passOver(option, device);
            return false;
        }
        if (!option.satisfiesConstraints(device)) {
            throw SearchStopped.failed(
                    option + ": cannot add device " + device + " because a claim constraint would not be satisfied");
        }
        pick(slot, option, device);
        if (pickAll(slot, option, position + 1)) {
            return true;
        }
        unpick(slot);
        return false;
    }

    /** Picks in ascending order from a position on, since the order of a request's devices makes no difference. */
    private boolean pickSome(int slot, ResolvedAlternative option, int missing, int from) {
        if (missing == 0) {
            return fill(slot + 1);
        }
        List<DeviceState> deadEnds = new ArrayList<>();
        int last = option.candidates.size() - (style != Style.WITH_SHORTCUTS || option.canFail() ? 1 : missing);
        for (int position = from; position <= last; position++) {
            budget.spend(1);
            DeviceState device = option.candidates.get(position);
            if (option.isBroken(device) && option.isFree(device)) {
                throw option.filter.problemWith(device);
            }
            if (!option.canUse(device) || !option.satisfiesConstraints(device)) {
                passOver(option, device);
                continue;
            }
            if (repeats(device, deadEnds, slot)) {
                continue;
            }
            if (looksAhead
                    && !new Lookahead(budget)
                            .allows(option, missing, position, slots.subList(slot + 1, slots.size()))) {
                return false;
            }
            pick(slot, option, device);
            if (pickSome(slot, option, missing - 1, position + 1)) {
                return true;
            }
            unpick(slot);
            if (style == Style.WITH_SHORTCUTS) {
                looksAhead = true;
                deadEnds.add(device);
            }
        }
        return false;
    }

    private void passOver(ResolvedAlternative option, DeviceState device) {
        if (style == Style.LOSING_COUNTERS && option.hasRoomIn(device)) {
            device.loseCounters();
        }
    }

    /** Swapping two devices that nothing tells apart turns a solution into a solution, so one try stands for both. */
    private boolean repeats(DeviceState device, List<DeviceState> deadEnds, int slot) {
        budget.spend(deadEnds.size());
        for (DeviceState tried : deadEnds) {
            if (device.isInSameStateAs(tried) && areTreatedAlike(device, tried, slot)) {
                return true;
            }
        }
        return false;
    }

    private boolean areTreatedAlike(DeviceState first, DeviceState second, int fromSlot) {
        for (ResolvedRequest slot : slots.subList(fromSlot, slots.size())) {
            for (ResolvedAlternative option : slot.options()) {
                if (!option.treatsAlike(first, second)) {
                    return false;
                }
            }
        }
        return true;
    }

    private void pick(int slot, ResolvedAlternative option, DeviceState device) {
        device.pick(option.claimIndex, option.share(device));
        for (ConstraintState constraint : option.constraints) {
            constraint.push(slot, device);
        }
        picks.add(new Pick(option, device));
    }

    private void unpick(int slot) {
        Pick pick = picks.remove(picks.size() - 1);
        pick.option.constraints.forEach(constraint -> constraint.pop(slot));
        pick.device.unpick(pick.option.share(pick.device));
        if (style == Style.LOSING_COUNTERS && pick.device.isShared()) {
            pick.device.loseCounters();
        }
    }
}
