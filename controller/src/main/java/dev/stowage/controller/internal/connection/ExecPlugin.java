package dev.stowage.controller.internal.connection;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs a user's credential plugin as client-go does: with no shell, with {@code KUBERNETES_EXEC_INFO}, and with this process's
 * standard error and, if that is a terminal, its standard input. The client's own runner mixes prompts into the credentials.
 */
record ExecPlugin(Kubeconfig kubeconfig) {
    private static final String CLUSTER_EXTENSION = "client.authentication.k8s.io/exec";

    Credentials.Issued run() {
        ExecConfig exec = kubeconfig.user().settings().getExec();
        String command = Fields.text(exec.getCommand());
        boolean interactive = !"Never".equals(exec.getInteractiveMode()) && inputIsTerminal();
        if ("Always".equals(exec.getInteractiveMode()) && !interactive) {
            throw problem("its interactiveMode is Always, and standard input is no terminal");
        }
        List<String> words = new ArrayList<>(Fields.list(exec.getArgs()));
        words.add(
                0,
                command.contains(File.separator)
                        ? kubeconfig.user().resolve(command).toString()
                        : command);
        ProcessBuilder builder = new ProcessBuilder(words)
                .redirectError(Redirect.INHERIT)
                .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE);
        Fields.list(exec.getEnv())
                .forEach(variable -> builder.environment().put(variable.getName(), Fields.text(variable.getValue())));
        builder.environment()
                .put("KUBERNETES_EXEC_INFO", request(exec, interactive).toString());
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            byte[] output = process.getInputStream().readAllBytes();
            int status = process.onExit().join().exitValue();
            if (status != 0) {
                throw problem(command + " failed with exit status " + status);
            }
            return parse(output);
        } catch (IOException cannotStart) {
            throw problem(("cannot run \"" + command + "\". " + Fields.text(exec.getInstallHint())).strip());
        }
    }

    /** {@link System#console} is also null when only the output is redirected, as a dump's often is. */
    private static boolean inputIsTerminal() {
        try {
            return new ProcessBuilder("test", "-t", "0")
                            .redirectInput(Redirect.INHERIT)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException noSuchCommand) {
            return false;
        }
    }

    private JsonNode request(ExecConfig exec, boolean interactive) {
        ObjectNode request = JsonMapper.shared()
                .createObjectNode()
                .put("apiVersion", exec.getApiVersion())
                .put("kind", "ExecCredential");
        ObjectNode spec = request.putObject("spec").put("interactive", interactive);
        if (Fields.isTrue(exec.getProvideClusterInfo())) {
            Cluster cluster = kubeconfig.cluster().settings();
            ObjectNode info = spec.putObject("cluster")
                    .put("server", cluster.getServer())
                    .put("tls-server-name", cluster.getTlsServerName())
                    .put("insecure-skip-tls-verify", cluster.getInsecureSkipTlsVerify())
                    .put(
                            "certificate-authority-data",
                            kubeconfig.certificateAuthority().orElse(null))
                    .put("proxy-url", cluster.getProxyUrl());
            Fields.list(cluster.getExtensions()).stream()
                    .filter(extension -> CLUSTER_EXTENSION.equals(extension.getName()))
                    .forEach(
                            extension -> info.set("config", JsonMapper.shared().valueToTree(extension.getExtension())));
            info.removeNulls();
        }
        return request;
    }

    /** No message quotes the output, which may hold a token. */
    private Credentials.Issued parse(byte[] output) {
        try {
            JsonNode status = JsonMapper.shared().readTree(output).path("status");
            String token = status.path("token").asString("");
            String chain = status.path("clientCertificateData").asString("");
            String expiry = status.path("expirationTimestamp").asString("");
            if (token.isEmpty() && chain.isEmpty()) {
                throw problem("the plugin gave neither a token nor a certificate");
            }
            return new Credentials.Issued(
                    token,
                    chain.isEmpty()
                            ? Optional.empty()
                            : Optional.of(ClientCertificate.parse(
                                            chain.getBytes(StandardCharsets.UTF_8),
                                            status.path("clientKeyData")
                                                    .asString("")
                                                    .getBytes(StandardCharsets.UTF_8))
                                    .orElseThrow(() -> problem(ClientCertificate.UNREADABLE))),
                    expiry.isEmpty()
                            ? Instant.MAX
                            : OffsetDateTime.parse(expiry).toInstant());
        } catch (JacksonException | DateTimeParseException malformed) {
            throw problem("the plugin's output is not an ExecCredential");
        }
    }

    private InputException problem(String message) {
        return kubeconfig.user().problem("exec", message);
    }
}
