/** The {@code stowage} command: arguments and rendering. Its classes are not part of the public API. */
@NullMarked
package dev.stowage.cli;

import org.jspecify.annotations.NullMarked;
