package dev.stowage.estimator.internal.autoscaler;

import dev.stowage.estimator.Settings;
import java.time.Instant;
import java.util.Comparator;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The autoscaler's decision: a function from a view, a memory and the time to actions. Immutable.
 *
 * <ul>
 *   <li>It changes nothing and reads no clock. A driver carries the actions out, and hands the memory back at its next look.
 *   <li>It does not assume that an action succeeded: the next view says what was ordered and what is leaving.
 *   <li>A driver may skip the looks at which its view is unchanged and nothing is due, and gets the same actions.
 * </ul>
 */
public final class Decider {
    private final Settings settings;

    public Decider(Settings settings) {
        this.settings = settings;
    }

    public ScalingDecision decide(ScalingView view, ScalingMemory memory, Instant now) {
        Growing growing = new Growing(settings, view, memory.growing, memory.backedOffGroups(now), now);
        ScalingDecision.Growth up = growing.decide();
        Shrinking shrinking = new Shrinking(settings, view, memory.shrinking, now);
        ScalingDecision.Shrinkage down = shrinking.decide(up.starting());
        return new ScalingDecision(
                up,
                down,
                new ScalingMemory(growing.memory(), shrinking.memory(), memory.backoff),
                Stream.of(
                                growing.deadlines(),
                                shrinking.deadlines(),
                                memory.backoff.ends().filter(now::isBefore))
                        .flatMap(Function.identity())
                        .min(Comparator.naturalOrder()));
    }
}
