package dev.stowage.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine;

/** The version that the build wrote into the jar. */
final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
        try (InputStream text = requireNonNull(Version.class.getResourceAsStream("version.txt"))) {
            return new String[] {"stowage " + new String(text.readAllBytes(), StandardCharsets.UTF_8).strip()};
        }
    }
}
