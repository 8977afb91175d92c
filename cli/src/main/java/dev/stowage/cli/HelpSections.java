package dev.stowage.cli;

import io.vavr.collection.Vector;
import java.lang.reflect.Member;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Lays out a command's help: its own options first, and then those that it shares with others, by topic. */
final class HelpSections {
    private static final int WIDTH = 120;
    private static final String OWN = "Options";
    private static final String INPUT = "Input, and changes to it";
    private static final String GROUPS = "Node groups";
    private static final String LIMITS = "Limits, all off by default";
    private static final String SHARED = "Every question";
    private static final List<String> ORDER = List.of(OWN, INPUT, GROUPS, LIMITS, SHARED);
    private static final Map<Class<?>, String> TOPICS = Map.of(
            InputOptions.class, INPUT,
            GroupOptions.class, GROUPS,
            LimitOptions.class, LIMITS,
            SchedulerOptions.class, SHARED,
            Question.class, SHARED);

    private HelpSections() {}

    static void applyTo(CommandLine root) {
        root.setUsageHelpWidth(WIDTH).setUsageHelpLongOptionsMaxWidth(26);
        root.getSubcommands().values().stream()
                .filter(command -> command.getCommand() instanceof Question)
                .forEach(command -> command.getHelpSectionMap()
                        .put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, HelpSections::options));
    }

    private static String options(Help help) {
        return Vector.ofAll(help.commandSpec().options())
                .filter(option -> !option.hidden())
                .groupBy(HelpSections::topic)
                .toVector()
                .sortBy(topic -> ORDER.indexOf(topic._1))
                .map(topic -> "\n" + topic._1 + ":\n" + help.optionListExcludingGroups(topic._2.toJavaList()))
                .mkString();
    }

    private static String topic(OptionSpec option) {
        if (option.usageHelp()) {
            return SHARED;
        }
        return option.userObject() instanceof Member field ? TOPICS.getOrDefault(field.getDeclaringClass(), OWN) : OWN;
    }
}
