package dev.stowage.dra.internal.cel;

import static dev.stowage.dra.internal.cel.Library.BOOL;
import static dev.stowage.dra.internal.cel.Library.INT;
import static dev.stowage.dra.internal.cel.Library.STRING;

import dev.cel.common.types.OpaqueType;

/** Kubernetes' semver library. */
final class VersionFunctions {
    private static final Library.Type<Version> VERSION =
            new Library.Type<>(OpaqueType.create("kubernetes.Semver"), Version.class);

    private VersionFunctions() {}

    static void addTo(Library library) {
        library.function("semver", STRING, VERSION, Version::parse);
        library.function(
                "semver",
                STRING,
                BOOL,
                VERSION,
                (text, loose) -> Version.parse(loose ? Version.normalize(text) : text));
        library.function("isSemver", STRING, BOOL, text -> Version.tryParse(text) != null);
        library.function(
                "isSemver",
                STRING,
                BOOL,
                BOOL,
                (text, loose) -> Version.tryParse(loose ? Version.normalize(text) : text) != null);
        library.comparisons(VERSION);
        library.method("major", VERSION, INT, Version::major);
        library.method("minor", VERSION, INT, Version::minor);
        library.method("patch", VERSION, INT, Version::patch);
    }
}
