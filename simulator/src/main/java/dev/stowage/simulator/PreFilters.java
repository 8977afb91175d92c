package dev.stowage.simulator;

import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the plugins' PreFilters gave for one pod. Immutable. */
final class PreFilters {
    /**
     * What one plugin gave.
     *
     * @param verdict its objection to the pod on any node, or else that it fits
     * @param filter null if it has nothing to check on a node
     * @param classWide whether all this holds for the other pods of the class too
     */
    record Step(
            FilterPlugin source,
            Verdict verdict,
            @Nullable NodeFilter filter,
            @Nullable Set<String> onlyNodes,
            boolean classWide) {
        static Step of(FilterPlugin plugin, PreFilterResult result) {
            if (result instanceof Verdict verdict) {
                return new Step(plugin, verdict, null, null, verdict.equals(ClassWideFilter.SKIP_CLASS));
            }
            NodeFilter filter = (NodeFilter) result;
            return new Step(
                    plugin, Verdict.FITS, filter, filter.onlyNodes().orElse(null), filter instanceof ClassWideFilter);
        }

        String plugin() {
            return source.name();
        }
    }

    private final Step[] steps;
    private final Verdict verdict;

    private PreFilters(Step[] steps, Verdict verdict) {
        this.steps = steps;
        this.verdict = verdict;
    }

    /** For a pod that was stopped before any plugin saw it. */
    static PreFilters stoppedBy(Verdict verdict) {
        return new PreFilters(new Step[0], verdict);
    }

    static PreFilters run(List<FilterPlugin> plugins, PodInfo pod, SnapshotView cluster) {
        List<Step> needed = new ArrayList<>(8);
        for (int i = 0; i < plugins.size(); i++) {
            PreFilterResult result = plugins.get(i).preFilter(pod, cluster);
            if (!ClassWideFilter.SKIP_CLASS.equals(result)) {
                needed.add(Step.of(plugins.get(i), result));
            }
        }
        return of(needed.toArray(new Step[0]));
    }

    /** The same for another pod of the class. Most often the plugins that must run again skip again, and nothing changes. */
    PreFilters again(PodInfo pod, SnapshotView cluster) {
        Step[] renewed = null;
        for (int i = 0; i < steps.length; i++) {
            Step step = steps[i];
            if (!step.classWide()) {
                PreFilterResult result = step.source().preFilter(pod, cluster);
                if (step.filter() != null || !step.verdict().equals(result)) {
                    renewed = renewed == null ? steps.clone() : renewed;
                    renewed[i] = Step.of(step.source(), result);
                }
            }
        }
        return renewed == null ? this : of(renewed);
    }

    /** The first objection stands, except that a pod which cannot be evaluated never counts as rejected. */
    private static PreFilters of(Step[] steps) {
        Verdict overall = Verdict.FITS;
        for (Step step : steps) {
            if (!step.verdict().fits() && (overall.fits() || (isUnknown(step.verdict()) && !isUnknown(overall)))) {
                overall = step.verdict().by(step.plugin());
            }
        }
        return new PreFilters(steps, overall);
    }

    private static boolean isUnknown(Verdict verdict) {
        return verdict.outcome() == Verdict.Outcome.NOT_EVALUATED;
    }

    /** Whether all this still holds after any number of the class's pods have been placed. */
    boolean holdForARun() {
        for (Step step : steps) {
            if (!step.classWide() && !step.verdict().equals(ClassWideFilter.SKIP_RUN)) {
                return false;
            }
        }
        return true;
    }

    /** In the plugins' order, without those that skip the whole class. Not a copy. */
    Step[] steps() {
        return steps;
    }

    Verdict verdict() {
        return verdict;
    }
}
