/** Writes documents and trees in the forms of {@code --output}. It knows no question. */
@NullMarked
package dev.stowage.cli.internal.render;

import org.jspecify.annotations.NullMarked;
