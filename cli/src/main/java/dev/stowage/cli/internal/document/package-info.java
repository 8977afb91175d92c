/** What an answer says, apart from how it is drawn: a {@link dev.stowage.cli.internal.document.Document} for people, and a {@link dev.stowage.cli.internal.document.Tree} for programs. */
@NullMarked
package dev.stowage.cli.internal.document;

import org.jspecify.annotations.NullMarked;
