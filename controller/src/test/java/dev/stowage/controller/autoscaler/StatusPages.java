package dev.stowage.controller.autoscaler;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** Reads an autoscaler's metrics and probes. */
final class StatusPages {
    private StatusPages() {}

    static String get(Autoscaler autoscaler, String path) throws IOException {
        URI address = URI.create(
                "http://127.0.0.1:" + autoscaler.address().orElseThrow().getPort() + path);
        try (InputStream body = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
