/** Kubernetes' CEL environment for device selectors. Not part of the public API. */
@NullMarked
package dev.stowage.dra.internal.cel;

import org.jspecify.annotations.NullMarked;
