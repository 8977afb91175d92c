package dev.stowage.dra.internal.cel;

import static dev.stowage.dra.internal.cel.CelLibrary.BOOL;
import static dev.stowage.dra.internal.cel.CelLibrary.INT;
import static dev.stowage.dra.internal.cel.CelLibrary.STRING;

import dev.cel.common.types.OpaqueType;

/** Kubernetes' semver library. */
final class VersionFunctions {
    private static final CelLibrary.Type<SemanticVersion> VERSION =
            new CelLibrary.Type<>(OpaqueType.create("kubernetes.Semver"), SemanticVersion.class);

    private VersionFunctions() {}

    static void addTo(CelLibrary library) {
        library.function("semver", STRING, VERSION, SemanticVersion::parse);
        library.function(
                "semver",
                STRING,
                BOOL,
                VERSION,
                (text, loose) -> SemanticVersion.parse(loose ? SemanticVersion.normalize(text) : text));
        library.function("isSemver", STRING, BOOL, text -> SemanticVersion.tryParse(text) != null);
        library.function(
                "isSemver",
                STRING,
                BOOL,
                BOOL,
                (text, loose) -> SemanticVersion.tryParse(loose ? SemanticVersion.normalize(text) : text) != null);
        library.comparisons(VERSION);
        library.method("major", VERSION, INT, SemanticVersion::major);
        library.method("minor", VERSION, INT, SemanticVersion::minor);
        library.method("patch", VERSION, INT, SemanticVersion::patch);
    }
}
