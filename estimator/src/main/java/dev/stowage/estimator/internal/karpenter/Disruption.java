package dev.stowage.estimator.internal.karpenter;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.model.InputException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * When a NodePool lets its nodes be taken away.
 *
 * @param onlyWhenEmpty whether nodes that run pods are never consolidated
 * @param consolidateAfter empty for {@code Never}
 */
public record Disruption(boolean onlyWhenEmpty, Optional<Duration> consolidateAfter, List<Budget> budgets) {
    private static final Map<String, String> NICKNAMES = Map.of(
            "@annually", "0 0 1 1 *",
            "@yearly", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *");

    /** A cap on the nodes that go at once, for some reasons or, if it lists none, for all. */
    record Budget(
            int nodes, boolean isPercent, List<String> reasons, Optional<ExecutionTime> schedule, Duration duration) {
        /** Without a time, every budget may be in force. */
        boolean isActive(Optional<Instant> now) {
            return schedule.isEmpty()
                    || now.isEmpty()
                    || schedule.get()
                            .nextExecution(now.get().minus(duration).atZone(ZoneOffset.UTC))
                            .filter(start -> !start.toInstant().isAfter(now.get()))
                            .isPresent();
        }
    }

    static Disruption of(StrictFields fields) {
        boolean never = fields.text("consolidateAfter").equals("Never");
        return new Disruption(
                fields.text("consolidationPolicy").equals("WhenEmpty"),
                never ? Optional.empty() : Optional.of(duration(fields, "consolidateAfter")),
                fields.list("budgets", budget -> budget(StrictFields.open(budget)))
                        .orElseGet(() -> List.of(budget(StrictFields.open(null)))));
    }

    private static Duration duration(StrictFields fields, String name) {
        return fields.get(name, text -> Durations.parse(text.toString())).orElse(Duration.ZERO);
    }

    private static Budget budget(StrictFields budget) {
        String nodes = Fields.text(budget.text("nodes"), "10%");
        if (!nodes.matches("\\d{1,9}%?")) {
            throw new InputException('"' + nodes + "\" is not a count or a percentage").inField("nodes");
        }
        return new Budget(
                Integer.parseInt(nodes.replace("%", "")),
                nodes.endsWith("%"),
                budget.list("reasons", Object::toString).orElse(List.of()),
                budget.get("schedule", text -> schedule(text.toString())),
                duration(budget, "duration"));
    }

    private static ExecutionTime schedule(String text) {
        try {
            return ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                    .parse(NICKNAMES.getOrDefault(text, text).replace('?', '*')));
        } catch (IllegalArgumentException notCron) {
            throw new InputException('"' + text + "\" is not a cron schedule, such as 0 9 * * mon-fri");
        }
    }

    /** The smallest budget in force for a reason such as {@code Underutilized}, for a pool of so many nodes. */
    public int smallestBudget(String reason, int nodes, Optional<Instant> now) {
        return budgets.stream()
                .filter(budget ->
                        (budget.reasons().isEmpty() || budget.reasons().contains(reason)) && budget.isActive(now))
                .mapToInt(budget ->
                        budget.isPercent() ? (int) (((long) nodes * budget.nodes() + 99) / 100) : budget.nodes())
                .min()
                .orElse(Integer.MAX_VALUE);
    }
}
