/** The ImageLocality plugin. */
@NullMarked
package dev.stowage.simulator.internal.plugins.imagelocality;

import org.jspecify.annotations.NullMarked;
