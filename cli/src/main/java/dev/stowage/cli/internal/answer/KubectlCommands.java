package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Text;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.optimize.OptimizationStep;
import dev.stowage.estimator.optimize.PricedNode;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.regex.Pattern;

/**
 * A step as lines of a POSIX shell script. kubectl cannot buy or stop a cloud's machine, so for those the script says what
 * to do, and waits. Names are quoted, and no name can end a comment or pass for an option.
 */
final class KubectlCommands {
    private static final Pattern PLAIN_WORD = Pattern.compile("[A-Za-z0-9._/-]+");
    private static final String WAIT = "read -r _ </dev/tty || exit";

    private KubectlCommands() {}

    static Vector<String> of(OptimizationStep step, NodeGroups groups) {
        Vector<String> lines = step.notes().map(note -> "# Note: " + note + ".");
        if (!step.added().isEmpty()) {
            lines = lines.appendAll(purchases(step.added()).map(purchase -> "# Add " + purchase + "."))
                    .append(WAIT + "  # Press Enter once they are Ready.");
        }
        lines = lines.append(step.cordoned().map(KubectlCommands::word).mkString("kubectl cordon ", " ", " || exit"));
        for (PricedNode node : step.removed()) {
            lines = lines.append(
                    "kubectl drain " + word(node.name()) + " --ignore-daemonsets --delete-emptydir-data || exit");
        }
        lines = lines.append(WAIT + "  # Press Enter once their pods run again.");
        for (PricedNode node : step.removed()) {
            lines = lines.append(
                    groups.groupOf(node.spec()).filter(NodeGroup::isNodePool).isPresent()
                            ? "kubectl delete " + word(node.name())
                            : "# Remove the machine of " + node.name() + " from group "
                                    + node.group().orElse("") + ".");
        }
        return lines.map(Text::safe);
    }

    /** Such as {@code 2 m6i.large (on-demand) in us-east-1a to group apps}, for each kind of node. */
    private static Seq<String> purchases(Vector<PricedNode> added) {
        return added.groupBy(node -> node.instanceType().orElse("node")
                        + node.capacityType().map(type -> " (" + type + ")").orElse("")
                        + node.zone().map(zone -> " in " + zone).orElse("")
                        + " to group " + node.group().orElse(""))
                .map(kind -> kind._2.size() + " " + kind._1);
    }

    private static String word(String node) {
        String word = "node/" + node;
        return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
