package dev.stowage.controller.autoscaler;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.stowage.snapshot.model.InputException;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** Serves {@code /metrics}, {@code /healthz} and {@code /readyz}. */
final class StatusServer implements AutoCloseable {
    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(4);

    StatusServer(InetSocketAddress address, Metrics metrics, BooleanSupplier isHealthy, BooleanSupplier isReady) {
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException problem) {
            throw new InputException("cannot listen on " + address.getHostString() + ":" + address.getPort() + ": "
                    + problem.getMessage());
        }
        server.createContext("/metrics", exchange -> {
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            PrometheusTextFormatWriter.create().write(text, metrics.registry.scrape());
            send(exchange, HttpURLConnection.HTTP_OK, text.toByteArray());
        });
        server.createContext("/healthz", exchange -> probe(exchange, isHealthy, "no loop has succeeded lately"));
        server.createContext("/readyz", exchange -> probe(exchange, isReady, "the informers have not synced"));
        server.setExecutor(threads);
        server.start();
    }

    InetSocketAddress address() {
        return server.getAddress();
    }

    private static void probe(HttpExchange exchange, BooleanSupplier check, String failure) throws IOException {
        boolean passes = check.getAsBoolean();
        send(
                exchange,
                passes ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE,
                ((passes ? "ok" : failure) + "\n").getBytes(StandardCharsets.UTF_8));
    }

    private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", PrometheusTextFormatWriter.CONTENT_TYPE);
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }
}
