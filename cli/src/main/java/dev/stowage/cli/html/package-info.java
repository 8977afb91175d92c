/** Turns answers into self-contained pages. Not part of the public API. */
@NullMarked
package dev.stowage.cli.html;

import org.jspecify.annotations.NullMarked;
