package dev.stowage.simulator.framework;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether a pod fits, and if not, which plugin says so and why. Immutable. */
public final class Verdict implements PreFilterResult {
    public static final Verdict FITS = new Verdict(Outcome.FITS, List::of);

    /** Only the first two are answers. */
    public enum Outcome {
        FITS,
        REJECTED,
        /** The plugin failed, as the real one would, for instance on a CEL error. */
        ERROR,
        /** Stowage cannot tell: the input is partial, a feature is lacking, or a budget ran out. */
        NOT_EVALUATED
    }

    private final Outcome outcome;
    private final Supplier<List<String>> reasons;

    // Assigned only on a fresh copy, inside the method that returns it.
    private String plugin = "";
    private List<String> details = List.of();
    private boolean lasting;
    private boolean unresolvable;
    private @Nullable Object cause;
    private @Nullable String missingKind;

    private Verdict(Outcome outcome, Supplier<List<String>> reasons) {
        this.outcome = outcome;
        this.reasons = reasons;
    }

    public static Verdict rejected(String reason) {
        return rejected(() -> List.of(reason));
    }

    /** A rejection whose reasons are formatted only if someone asks. The supplier may capture only immutable values. */
    public static Verdict rejected(Supplier<List<String>> reasons) {
        return new Verdict(Outcome.REJECTED, reasons);
    }

    public static Verdict error(String message) {
        return new Verdict(Outcome.ERROR, () -> List.of(message));
    }

    public static Verdict notEvaluated(String why) {
        return new Verdict(Outcome.NOT_EVALUATED, () -> List.of(why));
    }

    /** Not evaluated, since the pod needs an object of a kind that the input leaves out. */
    public static Verdict needsKind(String kind, String name) {
        Verdict verdict = notEvaluated("needs " + kind + " " + name + ", and the input has no " + kind + " at all");
        verdict.missingKind = kind;
        return verdict;
    }

    /** This verdict, with the promise that adding pods and nodes never cures it. A packer will not try the node again. */
    public Verdict lasting() {
        Verdict copy = copy();
        copy.lasting = true;
        return copy;
    }

    /**
     * This verdict, with a cause that several nodes can share, such as a full zone. The promise: while pods and nodes are
     * only added, if one node is still rejected with an equal cause then so are all that were. A packer retries just one.
     */
    public Verdict causedBy(Object sharedCause) {
        Verdict copy = copy();
        copy.cause = sharedCause;
        return copy;
    }

    /** This verdict, with the promise that removing the node's pods never cures it. Preemption will not try. */
    public Verdict unresolvable() {
        Verdict copy = copy();
        copy.unresolvable = true;
        return copy;
    }

    /** This verdict, with the figures and objects at fault. For PreFilter; a filter has {@link NodeFilter#details}. */
    public Verdict withDetails(String... lines) {
        Verdict copy = copy();
        copy.details = List.of(lines);
        return copy;
    }

    /** This verdict under a plugin's name. The runner adds it. */
    public Verdict by(String pluginName) {
        Verdict copy = copy();
        copy.plugin = pluginName;
        return copy;
    }

    public Outcome outcome() {
        return outcome;
    }

    public boolean fits() {
        return outcome == Outcome.FITS;
    }

    /** The plugin's name, or an empty string where no plugin spoke. */
    public String plugin() {
        return plugin;
    }

    /** The scheduler's own words. */
    public List<String> reasons() {
        return reasons.get();
    }

    public List<String> details() {
        return details;
    }

    public boolean isLasting() {
        return lasting;
    }

    public boolean isUnresolvable() {
        return unresolvable;
    }

    /** See {@link #causedBy}. */
    public Optional<Object> sharedCause() {
        return Optional.ofNullable(cause);
    }

    /** See {@link #needsKind}. */
    public Optional<String> missingKind() {
        return Optional.ofNullable(missingKind);
    }

    private Verdict copy() {
        Verdict copy = new Verdict(outcome, reasons);
        copy.plugin = plugin;
        copy.details = details;
        copy.lasting = lasting;
        copy.unresolvable = unresolvable;
        copy.cause = cause;
        copy.missingKind = missingKind;
        return copy;
    }

    @Override
    public String toString() {
        return fits() ? outcome.toString() : outcome + " by " + plugin + ": " + String.join(", ", reasons());
    }
}
