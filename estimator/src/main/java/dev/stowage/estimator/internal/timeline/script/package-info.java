/** Timelines, read and checked before a run starts. Not part of the API. */
@NullMarked
package dev.stowage.estimator.internal.timeline.script;

import org.jspecify.annotations.NullMarked;
