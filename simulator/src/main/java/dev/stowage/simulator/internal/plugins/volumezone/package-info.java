/** The VolumeZone plugin. Not part of the public API. */
@NullMarked
package dev.stowage.simulator.internal.plugins.volumezone;

import org.jspecify.annotations.NullMarked;
