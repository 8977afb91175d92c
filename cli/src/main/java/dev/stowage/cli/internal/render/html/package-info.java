/** Draws a document as one page that has no script and loads nothing. */
@NullMarked
package dev.stowage.cli.internal.render.html;

import org.jspecify.annotations.NullMarked;
