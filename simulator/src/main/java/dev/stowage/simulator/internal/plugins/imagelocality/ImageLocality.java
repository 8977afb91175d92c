package dev.stowage.simulator.internal.plugins.imagelocality;

import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.internal.Counts;
import dev.stowage.snapshot.NodeIndex;
import dev.stowage.snapshot.internal.SharedIndex;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import java.util.List;

/** Prefers nodes that have the pod's images. An image counts by its size and by the share of nodes that have it, lest one node draw all pods. */
public record ImageLocality() implements ScorePlugin {
    private static final long TOO_SMALL_TO_MATTER = 23L << 20;
    private static final long MOST_FOR_A_CONTAINER = 1000L << 20;

    private record Holders(Counts<String> nodesByImage) implements NodeIndex, SharedIndex {
        @Override
        public Holders copy() {
            return new Holders(nodesByImage.copy());
        }

        @Override
        public void update(NodeSpec node, int sign) {
            node.images().keySet().forEach(image -> nodesByImage.add(image, sign));
        }
    }

    private record AllImages() implements NodeIndex.Key<Holders> {
        @Override
        public Holders create() {
            return new Holders(new Counts<>());
        }
    }

    @Override
    public String name() {
        return "ImageLocality";
    }

    @Override
    public void score(Request request, long[] scores) {
        Counts<String> holders = request.cluster().index(new AllImages()).nodesByImage();
        List<String> images = request.pod().shape().images();
        List<NodeInfo> nodes = request.nodes();
        if (holders.distinct() == 0 || images.isEmpty()) {
            return;
        }
        for (String written : images) {
            String image = written.lastIndexOf(':') > written.lastIndexOf('/') ? written : written + ":latest";
            double share = (double) holders.of(image) / request.cluster().nodeCount();
            for (int i = 0; share > 0 && i < nodes.size(); i++) {
                Long size = nodes.get(i).spec().images().get(image);
                scores[i] += size == null ? 0 : (long) (size.doubleValue() * share);
            }
        }
        long range = MOST_FOR_A_CONTAINER * images.size() - TOO_SMALL_TO_MATTER;
        for (int i = 0; i < nodes.size(); i++) {
            scores[i] = scores[i] <= TOO_SMALL_TO_MATTER
                    ? 0
                    : MAX_SCORE * Math.min(range, scores[i] - TOO_SMALL_TO_MATTER) / range;
        }
    }
}
