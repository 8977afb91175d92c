package dev.stowage.snapshot.internal.read;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** The files of a tar archive, in its own order. A class apart, so that other input does not load the library. */
final class TarArchive {
    static final int MAGIC_OFFSET = 257;

    private final TarArchiveInputStream archive;

    TarArchive(InputStream in) {
        archive = new TarArchiveInputStream(in, StandardCharsets.UTF_8.name());
    }

    /** Moves to the next regular file and gives its name. */
    Optional<String> next() throws IOException {
        for (TarArchiveEntry entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
            if (entry.isFile() && !entry.isSparse()) {
                return Optional.of(entry.getName());
            }
        }
        return Optional.empty();
    }

    /** The content of the current file. */
    InputStream content() {
        return archive;
    }
}
