/** Turns each of the library's results into a document and a tree. Start with {@link dev.stowage.cli.internal.answer.Answer}. */
@NullMarked
package dev.stowage.cli.internal.answer;

import org.jspecify.annotations.NullMarked;
