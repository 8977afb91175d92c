/** The NodeAffinity plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.nodeaffinity;

import org.jspecify.annotations.NullMarked;
