package dev.stowage.simulator.internal;

import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Verdict;

/**
 * A filter that was made from nothing but what the pods of a class have in common. It serves all of them, however many
 * pods and nodes come and go, so a packer need not run PreFilter again. It reserves nothing, and its rejections last.
 */
public interface ClassWideFilter extends NodeFilter {
    /** {@link PreFilterResult#SKIP}, with the same promise. */
    PreFilterResult SKIP_CLASS = Verdict.FITS.lasting();

    /** {@link PreFilterResult#SKIP}, which holds for the whole class as long as nothing but pods of the class are added. */
    PreFilterResult SKIP_RUN = Verdict.FITS.lasting();
}
