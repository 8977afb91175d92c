/** The InterPodAffinity plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.interpodaffinity;

import org.jspecify.annotations.NullMarked;
