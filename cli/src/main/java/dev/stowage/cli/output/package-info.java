/** Turns answers into tables, JSON and YAML. Not part of the public API. */
@NullMarked
package dev.stowage.cli.output;

import org.jspecify.annotations.NullMarked;
