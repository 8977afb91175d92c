package dev.stowage.cli;

import dev.stowage.cli.internal.document.Text;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The entry point. */
@Command(
        name = "stowage",
        synopsisSubcommandLabel = "COMMAND",
        description =
                "Answers what-if questions about a Kubernetes cluster from a kubectl dump, with the scheduler's own rules.",
        versionProvider = Version.class,
        footerHeading = "%nExamples:%n",
        footer = {
            "  stowage dump cluster.json",
            "  stowage estimate cluster.json",
            "  stowage explain cluster.json --pod shop/web-1",
            "",
            "dump saves every kind that Stowage reads. With kubectl instead:",
            "  kubectl get -A -o json namespaces,nodes,pods,services,deployments,\\",
            "replicasets,statefulsets,daemonsets,replicationcontrollers,jobs,cronjobs,\\",
            "poddisruptionbudgets,horizontalpodautoscalers,limitranges,resourcequotas,\\",
            "priorityclasses,runtimeclasses,persistentvolumes,persistentvolumeclaims,\\",
            "storageclasses,csinodes,csidrivers,csistoragecapacities,volumeattachments \\",
            "    > cluster.json",
            "Where the cluster has them, add deviceclasses, resourceslices, resourceclaims, resourceclaimtemplates, nodepools, nodeclaims and ec2nodeclasses.",
            "",
            "Exit status: 0 for an answer, 1 when a --fail-on condition holds, 2 for bad usage or input, 70 for a bug."
        })
public final class Main {
    static final int ANSWERED = 0;
    static final int CONDITION_HOLDS = 1;
    static final int BAD_INPUT = 2;
    static final int BUG = 70;

    private static final List<Class<?>> COMMANDS = List.of(
            OverviewCommand.class,
            OptimizeCommand.class,
            EstimateCommand.class,
            ExplainCommand.class,
            PlanCommand.class,
            DiffCommand.class,
            DrainCommand.class,
            UpgradeCommand.class,
            CapacityCommand.class,
            SimulateCommand.class,
            DumpCommand.class,
            AutoscaleCommand.class,
            CompletionCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Shows the version.")
    boolean version;

    private final Console console;

    private Main(Console console) {
        this.console = console;
    }

    public static void main(String[] arguments) {
        // The class of NodeGroup objects builds a Jackson mapper when it loads, which is a quarter of a small run.
        Thread preload = new Thread(GenericKubernetesResource::new, "preload");
        preload.setDaemon(true);
        preload.start();
        System.exit(run(Console.system(), arguments));
    }

    /** Runs one command and returns its exit status. */
    static int run(Console console, String... arguments) {
        CommandLine commandLine = new CommandLine(new Main(console));
        commandsFor(arguments).forEach(commandLine::addSubcommand);
        HelpSections.applyTo(commandLine);
        commandLine
                .setOut(console.out())
                .setErr(console.err())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((problem, unused) -> badUsage(problem, console))
                .setExecutionExceptionHandler((problem, unused, parsed) -> failed(problem, console));
        try {
            if (arguments.length == 0) {
                commandLine.usage(console.err());
                return BAD_INPUT;
            }
            int status = commandLine.execute(arguments);
            Optional<String> lost = console.finish();
            lost.ifPresent(cause -> console.complain("cannot write the answer: " + cause));
            return lost.isPresent() ? BAD_INPUT : status;
        } catch (OutOfMemoryError full) {
            console.complain("out of memory with a heap of "
                    + (Runtime.getRuntime().maxMemory() >> 20) + " MB; give it more, as in STOWAGE_OPTS=-Xmx8g");
            return BAD_INPUT;
        } catch (StackOverflowError | AssertionError | LinkageError bug) {
            return failed(bug, console);
        } finally {
            console.out().flush();
            console.err().flush();
        }
    }

    /** Reading the options of every command takes a tenth of a small run, so only the one that is called is read. */
    private static List<Class<?>> commandsFor(String... arguments) {
        List<Class<?>> called = COMMANDS.stream()
                .filter(command -> arguments.length > 0
                        && command.getSimpleName().toLowerCase(Locale.ROOT).equals(arguments[0] + "command"))
                .toList();
        return called.isEmpty() || called.contains(CompletionCommand.class) ? COMMANDS : called;
    }

    Console console() {
        return console;
    }

    private static int badUsage(CommandLine.ParameterException problem, Console console) {
        String hint = problem instanceof CommandLine.UnmatchedArgumentException unmatched
                        && !unmatched.getSuggestions().isEmpty()
                ? "; did you mean " + unmatched.getSuggestions().get(0) + "?"
                : "";
        console.complain(problem.getMessage() + hint);
        console.err()
                .println("Try '" + problem.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return BAD_INPUT;
    }

    private static int failed(Throwable problem, Console console) {
        if (problem instanceof InputException) {
            console.complain(String.valueOf(problem.getMessage()));
            return BAD_INPUT;
        }
        console.complain("this is a bug in Stowage; please report it with the lines below");
        StringWriter trace = new StringWriter();
        problem.printStackTrace(new PrintWriter(trace));
        trace.toString().lines().forEach(line -> console.err().println(Text.safe(line.replace("\t", "    "))));
        return BUG;
    }
}
