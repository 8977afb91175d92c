/** The one packer, which places pods on existing and new nodes through the real filters, and what it works on. */
@NullMarked
package dev.stowage.estimator.internal.packing;

import org.jspecify.annotations.NullMarked;
