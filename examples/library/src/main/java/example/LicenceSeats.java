package example;

import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;

/** Allows only so many pods with the label {@code licensed} on each node. */
record LicenceSeats(int seats) implements FilterPlugin {
    private static final Verdict FULL =
            Verdict.rejected("node(s) had no free licence seat").lasting();

    @Override
    public String name() {
        return "LicenceSeats";
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        if (!isLicensed(pod)) {
            return PreFilterResult.SKIP;
        }
        return (NodeFilter) node -> node.pods().count(LicenceSeats::isLicensed) < seats ? Verdict.FITS : FULL;
    }

    private static boolean isLicensed(PodInfo pod) {
        return pod.labels().has("licensed");
    }
}
