package dev.stowage.cli.output;

import dev.stowage.cli.html.Report;
import dev.stowage.estimator.changes.NodeLoss;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import java.util.Optional;

/** Any command's answer, with what {@code --lose-nodes} did before the question was asked. */
public record AfterLoss(NodeLoss loss, Answer answer) implements Answer {
    private static final String LOST = "Lost, since no controller creates them again";

    @Override
    public String kind() {
        return answer.kind();
    }

    @Override
    public Tree fields() {
        return new Tree()
                .put("lostNodes", loss.nodes())
                .put("lostPods", loss.lost())
                .put("recreatedPods", loss.recreated())
                .putAll(answer.fields());
    }

    @Override
    public void describe(Page page) {
        page.line(0, summary());
        page.gap();
        answer.describe(page);
        if (!loss.lost().isEmpty()) {
            page.heading(LOST);
            loss.lost().forEach(pod -> page.line(1, pod.toString()));
        }
    }

    private String summary() {
        return "After losing " + Phrases.count(loss.nodes().size(), "node") + " ("
                + Phrases.some(loss.nodes().toJavaStream()) + "): "
                + Phrases.count(loss.recreated().size(), "pod") + " pending again, "
                + loss.lost().size() + " lost.";
    }

    @Override
    public Optional<Report> report() {
        return answer.report()
                .map(report -> report.note(summary()).list(LOST, loss.lost().map(PodInfo::toString)));
    }

    @Override
    public Seq<String> warnings() {
        return answer.warnings();
    }

    @Override
    public Seq<Tree> notEvaluated() {
        return answer.notEvaluated();
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return answer.leavesPodsUnplaced() || !loss.lost().isEmpty();
    }
}
