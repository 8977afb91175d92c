package dev.stowage.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.internal.connection.Connections;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.testdata.TestFiles;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceTaintRule;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A test class's own control plane on loopback, with its logs under {@code target}. Every client comes from its kubeconfig. */
public final class ControlPlane implements BeforeAllCallback, AfterAllCallback {
    private final Thread stopOnExit = new Thread(() -> script("down", Map.of()));
    private Path folder;
    private KubernetesClient admin;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        Path parent = Files.createDirectories(TestFiles.root().resolve("controller/target/control-plane"));
        folder =
                Files.createTempDirectory(parent, context.getRequiredTestClass().getSimpleName() + "-");
        Runtime.getRuntime().addShutdownHook(stopOnExit);
        script("up", Map.of());
        admin = connect(kubeconfig());
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        if (admin != null) {
            admin.close();
        }
        script("down", Map.of());
        Runtime.getRuntime().removeShutdownHook(stopOnExit);
        try (Stream<Path> data = Files.walk(folder.resolve("etcd"))) {
            data.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
        }
    }

    public static KubernetesClient connect(Path kubeconfig) {
        KubernetesClient client = Connections.fromFile(kubeconfig, null);
        assertThat(client.getMasterUrl().getHost()).isEqualTo("127.0.0.1");
        return client;
    }

    public KubernetesClient admin() {
        return admin;
    }

    public Path folder() {
        return folder;
    }

    public Path kubeconfig() {
        return folder.resolve("kubeconfig");
    }

    /** A copy of the kubeconfig with one piece of text replaced. */
    public Path kubeconfigWith(String original, String replacement) throws IOException {
        return Files.writeString(
                Files.createTempFile(folder, "kubeconfig", ""),
                Files.readString(kubeconfig()).replace(original, replacement));
    }

    public Path kubeconfigOf(String namespace, String serviceAccount) throws IOException {
        String token = kubectl("create", "token", serviceAccount, "--namespace", namespace)
                .strip();
        String adminToken = Files.readString(folder.resolve("tokens.csv")).split(",", -1)[0];
        return kubeconfigWith(adminToken, token);
    }

    public void restartApiServer() {
        script("restart-api", Map.of());
    }

    public void restartApiServerWithoutDra() {
        script("restart-api", Map.of("KUBE_RUNTIME_CONFIG", "resource.k8s.io/v1=false"));
    }

    public void restartApiServerWithOnlyBetaDra() {
        script("restart-api", Map.of("KUBE_RUNTIME_CONFIG", "resource.k8s.io/v1=false,resource.k8s.io/v1beta1=true"));
    }

    public void stopScheduler() {
        script("stop-scheduler", Map.of());
    }

    /** Returns once it knows every node and pod. */
    public void startScheduler() {
        script("start-scheduler", Map.of());
    }

    /** As a kubelet of the same version reports it. */
    public String version() {
        return admin.getKubernetesVersion().getGitVersion();
    }

    /** How many pods the scheduler has in its active and backoff queues. */
    public int schedulerBacklog() {
        return Integer.parseInt(script("backlog", Map.of()).strip());
    }

    /** Applies a YAML stream, by default to the default namespace. */
    public void apply(String yaml) {
        kubectl("apply", "--validate=false", "-f", TestFiles.containing(yaml).toString());
    }

    public <T extends HasMetadata> T create(T object) {
        if (object instanceof Namespaced && object.getMetadata().getNamespace() == null) {
            object.getMetadata().setNamespace("default");
        }
        return admin.resource(object).create();
    }

    public <T extends HasMetadata> List<T> list(Class<T> kind) {
        var objects = admin.resources(kind);
        return (Namespaced.class.isAssignableFrom(kind) ? objects.inAnyNamespace() : objects)
                .list()
                .getItems();
    }

    /** The kinds that the engine reads and that have a model class, which are Kubernetes' own, as far as this version serves them. */
    public static List<Class<? extends HasMetadata>> builtInKinds() {
        return Kinds.all().stream()
                .<Class<? extends HasMetadata>>map(Kind::model)
                .filter(model -> model != GenericKubernetesResource.class && model != DeviceTaintRule.class)
                .toList();
    }

    public List<HasMetadata> listAll() {
        return builtInKinds().stream()
                .<HasMetadata>flatMap(kind -> list(kind).stream())
                .toList();
    }

    public String kubectl(String... arguments) {
        return run(
                Stream.concat(Stream.of(folder.resolve("kubectl").toString()), Stream.of(arguments))
                        .toList(),
                Map.of());
    }

    private String script(String command, Map<String, String> environment) {
        return run(
                List.of(TestFiles.root().resolve("tools/control-plane").toString(), command, folder.toString()),
                environment);
    }

    private String run(List<String> command, Map<String, String> environment) {
        try {
            Path errors = folder.resolve("last-command.log");
            ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors.toFile());
            builder.environment().keySet().removeIf(name -> name.startsWith("KUBE") && !name.equals("KUBE_BIN"));
            builder.environment().putAll(environment);
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(String.join(" ", command) + " failed: " + Files.readString(errors));
            }
            return output;
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
