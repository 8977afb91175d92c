/** The plugins that look at a node's resources. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.noderesources;

import org.jspecify.annotations.NullMarked;
