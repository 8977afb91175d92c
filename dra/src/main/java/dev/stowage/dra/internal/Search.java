package dev.stowage.dra.internal;

import java.util.ArrayList;
import java.util.List;

/**
 * A depth-first search over requests, their options and their devices. Its shortcuts only skip branches that hold
 * neither a solution nor an error, so it finds what a plain search would find first.
 */
final class Search {
    /** A device picked for a request. */
    record Pick(Option option, Unit unit) {}

    enum Style {
        WITH_SHORTCUTS,
        /** Every step that the scheduler takes, with its {@link Quirks}. */
        STEP_BY_STEP
    }

    private final List<Slot> slots;
    private final Style style;
    private final Budget budget;
    private final List<Pick> picks = new ArrayList<>();

    /** Most searches never take a pick back, and they should not pay for looking ahead. */
    private boolean looksAhead;

    Search(List<Slot> slots, Style style, long stepBudget) {
        this.slots = slots;
        this.style = style;
        this.budget = new Budget(stepBudget);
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
        for (Option option : slots.get(slot).options()) {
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
        long room = Slot.MAX_DEVICES;
        for (int i = picks.size() - 1; i >= 0 && picks.get(i).option.claimIndex == claim; i--) {
            room--;
        }
        for (int later = slot + 1; later < slots.size() && slots.get(later).claimIndex() == claim; later++) {
            room -= slots.get(later).fewestDevices();
        }
        return room;
    }

    private boolean pickAll(int slot, Option option, int position) {
        if (position == option.candidates.size()) {
            return fill(slot + 1);
        }
        budget.spend(1);
        Unit unit = option.candidates.get(position);
        if (!option.canUse(unit)) {
            passOver(option, unit);
            return false;
        }
        if (!option.satisfiesConstraints(unit)) {
            throw Stop.failed(
                    option + ": cannot add device " + unit + " because a claim constraint would not be satisfied");
        }
        pick(slot, option, unit);
        if (pickAll(slot, option, position + 1)) {
            return true;
        }
        unpick(slot);
        return false;
    }

    /** Picks in ascending order from a position on, since the order of a request's devices makes no difference. */
    private boolean pickSome(int slot, Option option, int missing, int from) {
        if (missing == 0) {
            return fill(slot + 1);
        }
        List<Unit> deadEnds = new ArrayList<>();
        int last = option.candidates.size() - (style == Style.STEP_BY_STEP || option.canFail() ? 1 : missing);
        for (int position = from; position <= last; position++) {
            budget.spend(1);
            Unit unit = option.candidates.get(position);
            if (option.isBroken(unit) && option.isFree(unit)) {
                throw option.filter.problemWith(unit);
            }
            if (!option.canUse(unit) || !option.satisfiesConstraints(unit)) {
                passOver(option, unit);
                continue;
            }
            if (repeats(unit, deadEnds, slot)) {
                continue;
            }
            if (looksAhead
                    && !new Lookahead(budget)
                            .allows(option, missing, position, slots.subList(slot + 1, slots.size()))) {
                return false;
            }
            pick(slot, option, unit);
            if (pickSome(slot, option, missing - 1, position + 1)) {
                return true;
            }
            unpick(slot);
            if (style == Style.WITH_SHORTCUTS) {
                looksAhead = true;
                deadEnds.add(unit);
            }
        }
        return false;
    }

    private void passOver(Option option, Unit unit) {
        if (style == Style.STEP_BY_STEP && option.hasRoomIn(unit)) {
            unit.loseCounters();
        }
    }

    /** Swapping two devices that nothing tells apart turns a solution into a solution, so one try stands for both. */
    private boolean repeats(Unit unit, List<Unit> deadEnds, int slot) {
        budget.spend(deadEnds.size());
        for (Unit tried : deadEnds) {
            if (unit.isInSameStateAs(tried) && areTreatedAlike(unit, tried, slot)) {
                return true;
            }
        }
        return false;
    }

    private boolean areTreatedAlike(Unit first, Unit second, int fromSlot) {
        for (Slot slot : slots.subList(fromSlot, slots.size())) {
            for (Option option : slot.options()) {
                if (!option.treatsAlike(first, second)) {
                    return false;
                }
            }
        }
        return true;
    }

    private void pick(int slot, Option option, Unit unit) {
        unit.pick(option.claimIndex, option.share(unit));
        for (Tie tie : option.ties) {
            tie.push(slot, unit);
        }
        picks.add(new Pick(option, unit));
    }

    private void unpick(int slot) {
        Pick pick = picks.remove(picks.size() - 1);
        pick.option.ties.forEach(tie -> tie.pop(slot));
        pick.unit.unpick(pick.option.share(pick.unit));
        if (style == Style.STEP_BY_STEP && pick.unit.isShared()) {
            pick.unit.loseCounters();
        }
    }
}
