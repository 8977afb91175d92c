/** What a scheduler plugin implements and returns. */
@NullMarked
package dev.stowage.simulator.framework;

import org.jspecify.annotations.NullMarked;
