package dev.stowage.controller.internal.connection;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Config;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One context of one or more kubeconfig files, with its cluster and its user. Of two entries with one name, the first counts. */
record Kubeconfig(List<Config> files, String context, Section<Cluster> cluster, Section<AuthInfo> user) {
    /** A named entry of a file, against whose folder its paths are resolved. */
    record Section<T>(T settings, String title, Path file) {
        InputException problem(String field, String message) {
            return new InputException(message).inField(field).inObject(title).at(file.toString());
        }

        Path resolve(String path) {
            return file.toAbsolutePath().resolveSibling(path);
        }

        byte[] read(String field, String path) {
            try {
                return Files.readAllBytes(resolve(path));
            } catch (IOException problem) {
                throw problem(field, "cannot read " + resolve(path));
            }
        }

        /** What is given under {@code FIELD-data}, or else in the file that {@code FIELD} names. */
        Optional<byte[]> dataOrFile(String field, @Nullable String data, @Nullable String path) {
            if (Fields.text(data).isEmpty()) {
                return Fields.text(path).isEmpty() ? Optional.empty() : Optional.of(read(field, Fields.text(path)));
            }
            try {
                return Optional.of(Base64.getMimeDecoder().decode(data));
            } catch (IllegalArgumentException malformed) {
                throw problem(field + "-data", "is not base64");
            }
        }
    }

    /**
     * Empty if no context is asked for and none is the current one.
     *
     * @throws InputException if a file cannot be read, or the context, its cluster or its user does not exist
     */
    static Optional<Kubeconfig> read(List<Path> paths, @Nullable String wanted) {
        Map<Path, Config> files = new LinkedHashMap<>();
        paths.stream().filter(path -> path.toFile().length() > 0).forEach(path -> files.put(path, parse(path)));
        return Optional.ofNullable(wanted)
                .or(() -> files.values().stream()
                        .map(file -> Fields.text(file.getCurrentContext()))
                        .filter(name -> !name.isEmpty())
                        .findFirst())
                .map(name -> select(files, name));
    }

    private static Config parse(Path file) {
        try {
            return KubeConfigUtils.parseConfig(file.toFile());
        } catch (RuntimeException malformed) {
            // The parser's message may quote a token.
            throw new InputException("cannot be read as a kubeconfig").at(file.toString());
        }
    }

    private static Kubeconfig select(Map<Path, Config> files, String name) {
        var context =
                find(files, "context", name, Config::getContexts, NamedContext::getName, NamedContext::getContext);
        String cluster = Fields.text(context.settings.getCluster());
        String user = Fields.text(context.settings.getUser());
        return new Kubeconfig(
                List.copyOf(files.values()),
                name,
                find(files, "cluster", cluster, Config::getClusters, NamedCluster::getName, NamedCluster::getCluster),
                user.isEmpty()
                        ? new Section<>(new AuthInfo(), context.title, context.file)
                        : find(files, "user", user, Config::getUsers, NamedAuthInfo::getName, Kubeconfig::settingsOf));
    }

    private static AuthInfo settingsOf(NamedAuthInfo user) {
        return Objects.requireNonNullElseGet(user.getUser(), AuthInfo::new);
    }

    private static <N, T> Section<T> find(
            Map<Path, Config> files,
            String sort,
            String name,
            Function<Config, List<N>> entries,
            Function<N, String> nameOf,
            Function<N, T> settingsOf) {
        for (Map.Entry<Path, Config> file : files.entrySet()) {
            for (N entry : Fields.list(entries.apply(file.getValue()))) {
                if (name.equals(nameOf.apply(entry)) && settingsOf.apply(entry) != null) {
                    return new Section<>(settingsOf.apply(entry), sort + " " + name, file.getKey());
                }
            }
        }
        throw new InputException("there is no " + sort + " \"" + name + '"')
                .at(String.join(
                        ", ", files.keySet().stream().map(Path::toString).toList()));
    }

    Optional<byte[]> certificateAuthority() {
        return cluster.dataOrFile(
                "certificate-authority",
                cluster.settings.getCertificateAuthorityData(),
                cluster.settings.getCertificateAuthority());
    }
}
