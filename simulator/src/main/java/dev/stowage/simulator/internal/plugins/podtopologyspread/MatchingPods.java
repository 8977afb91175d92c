package dev.stowage.simulator.internal.plugins.podtopologyspread;

import dev.stowage.simulator.internal.Counts;
import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.PodScope;
import dev.stowage.snapshot.internal.SharedIndex;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The index key for the pods that a constraint counts, by domain. */
record MatchingPods(Topology topology, String namespace, Selector selector)
        implements PodIndex.Key<MatchingPods.Spread> {
    /** Terminating pods do not count, and neither does any pod under an empty selector. */
    boolean counts(PodInfo pod) {
        return selector.matches(pod.labels())
                && pod.namespace().equals(namespace)
                && !pod.state().terminating()
                && !selector.requirements().isEmpty();
    }

    @Override
    public Spread create() {
        return new Spread(this, new Counts<>(), new TreeMap<>());
    }

    @Override
    public PodScope scope() {
        return PodScope.selectedBy(selector);
    }

    /** Lists only the domains that have a pod, and how many of them have each count. */
    record Spread(MatchingPods key, Counts<String> pods, NavigableMap<Integer, Integer> domainsByCount)
            implements PodIndex, SharedIndex {
        @Override
        public Spread copy() {
            return new Spread(key, pods.copy(), new TreeMap<>(domainsByCount));
        }

        @Override
        public void update(PodInfo pod, NodeSpec node, int sign) {
            String domain = key.counts(pod) ? key.topology().domainOf(node) : null;
            if (domain != null) {
                int count = pods.add(domain, sign);
                tally(count - sign, -1);
                tally(count, 1);
            }
        }

        private void tally(int count, int change) {
            if (count != 0) {
                domainsByCount.merge(count, change, (a, b) -> a + b == 0 ? null : a + b);
            }
        }

        /** The smallest count, given how many domains there are in all. */
        int minimum(int domains) {
            return pods.distinct() < domains || domainsByCount.isEmpty() ? 0 : domainsByCount.firstKey();
        }
    }
}
