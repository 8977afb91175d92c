package dev.stowage.controller.internal.connection;

import dev.stowage.controller.internal.connection.Kubeconfig.Section;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.client.Config;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Chooses a proxy as kubectl does: the cluster's {@code proxy-url}, or else the environment's, which loopback never goes through. */
final class Proxies {
    private Proxies() {}

    static void configure(Config config, Section<Cluster> cluster, Map<String, String> environment) {
        URI server = URI.create(config.getMasterUrl());
        String stated = Fields.text(cluster.settings().getProxyUrl());
        String variable = server.getScheme().toUpperCase(Locale.ROOT) + "_PROXY";
        String inherited = valueOf(variable, environment);
        List<String> exempt = Stream.of(valueOf("NO_PROXY", environment).split(",", -1))
                .map(String::strip)
                .toList();
        String proxy = null;
        if (!stated.isEmpty()) {
            proxy = complete(stated, message -> cluster.problem("proxy-url", message));
        } else if (!inherited.isEmpty()
                && !exempt.contains("*")
                && !server.getHost().matches("localhost|127(\\.\\d+){3}|\\[::1]")) {
            proxy = complete(inherited, message -> new InputException(variable + ": " + message));
            // The client matches suffixes and subnets, and fails on any other character.
            config.setNoProxy(exempt.stream()
                    .map(entry -> entry.replaceFirst("^\\*", "").replaceFirst(":" + server.getPort() + "$", ""))
                    .filter(entry -> entry.matches("[\\da-zA-Z./:-]+"))
                    .toArray(String[]::new));
        }
        config.setHttpProxy(proxy);
        config.setHttpsProxy(proxy);
    }

    private static String valueOf(String variable, Map<String, String> environment) {
        return Fields.text(environment.get(variable), environment.getOrDefault(variable.toLowerCase(Locale.ROOT), ""));
    }

    /** With its scheme and port. No message quotes the address, which may hold a password. */
    private static String complete(String address, Function<String, InputException> refusal) {
        try {
            URI proxy = new URI(address.contains("://") ? address : "http://" + address).parseServerAuthority();
            boolean isHttp = proxy.getScheme().equals("http");
            if (!isHttp && !(proxy.getScheme().equals("socks5") && proxy.getUserInfo() == null)) {
                throw refusal.apply("only http proxies, and socks5 proxies without a password, are supported");
            }
            return proxy.getScheme() + "://" + proxy.getRawAuthority()
                    + (proxy.getPort() >= 0 ? "" : isHttp ? ":80" : ":1080");
        } catch (URISyntaxException malformed) {
            throw refusal.apply("is not a URL");
        }
    }
}
