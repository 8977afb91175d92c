package dev.stowage.simulator.framework;

/** What {@link FilterPlugin#preFilter} returns. */
public sealed interface PreFilterResult permits NodeFilter, Verdict {
    /** The pod passes this plugin on every node. */
    PreFilterResult SKIP = Verdict.FITS;
}
