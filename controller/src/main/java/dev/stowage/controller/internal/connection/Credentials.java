package dev.stowage.controller.internal.connection;

import dev.stowage.controller.internal.connection.Kubeconfig.Section;
import dev.stowage.snapshot.internal.convert.Fields;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A user's token and client certificate, fetched again when they expire or the server refuses them. Safe for several threads. */
final class Credentials implements Interceptor {
    /** As in kubectl, a file that a token or certificate is rotated in is read again this often. */
    private static final Duration REREAD = Duration.ofMinutes(1);

    /** A plugin whose credentials are refused is not run again for each of many requests. */
    private static final Duration BETWEEN_RENEWALS = Duration.ofSeconds(10);

    /** The token may be empty. */
    record Issued(String token, Optional<ClientCertificate> certificate, Instant expiry) {}

    private final Supplier<Issued> source;
    private Issued current;
    private Instant nextRenewal = Instant.MIN;

    /** Fetches the first ones now, so that a plugin's prompts and a file's faults come before any request. */
    Credentials(Kubeconfig kubeconfig, ExecPlugin plugin) {
        Section<AuthInfo> user = kubeconfig.user();
        Issued stated = statedBy(user);
        boolean usesPlugin =
                user.settings().getExec() != null && stated.token.isEmpty() && stated.certificate.isEmpty();
        source = usesPlugin ? plugin::run : () -> statedBy(user);
        current = usesPlugin ? source.get() : stated;
    }

    private static Issued statedBy(Section<AuthInfo> user) {
        AuthInfo given = user.settings();
        String token = Fields.text(given.getTokenFile()).isEmpty()
                ? Fields.text(given.getToken())
                : new String(user.read("tokenFile", given.getTokenFile()), StandardCharsets.UTF_8).strip();
        Optional<ClientCertificate> certificate = user.dataOrFile(
                        "client-certificate", given.getClientCertificateData(), given.getClientCertificate())
                .map(chain -> ClientCertificate.parse(
                                chain,
                                user.dataOrFile("client-key", given.getClientKeyData(), given.getClientKey())
                                        .orElseThrow(() ->
                                                user.problem("client-key", "is required with a client certificate")))
                        .orElseThrow(() -> user.problem("client-key", ClientCertificate.UNREADABLE)));
        return new Issued(token, certificate, Instant.now().plus(REREAD));
    }

    synchronized Issued current() {
        if (!Instant.now().isBefore(current.expiry)) {
            current = source.get();
        }
        return current;
    }

    private synchronized Issued renewed() {
        if (Instant.now().isAfter(nextRenewal)) {
            current = source.get();
            nextRenewal = Instant.now().plus(BETWEEN_RENEWALS);
        }
        return current;
    }

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        authorize(builder, current());
    }

    @Override
    public CompletableFuture<Boolean> afterFailure(BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
        return CompletableFuture.completedFuture(
                response.code() == HttpURLConnection.HTTP_UNAUTHORIZED && authorize(builder, renewed()));
    }

    private static boolean authorize(BasicBuilder builder, Issued issued) {
        if (!issued.token.isEmpty()) {
            builder.setHeader("Authorization", "Bearer " + issued.token);
        }
        return !issued.token.isEmpty();
    }
}
