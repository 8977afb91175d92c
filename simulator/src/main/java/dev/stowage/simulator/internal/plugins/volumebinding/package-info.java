/** The VolumeBinding plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.volumebinding;

import org.jspecify.annotations.NullMarked;
