/** What only Stowage's own modules share. Nothing here is promised. */
@NullMarked
package dev.stowage.controller.internal;

import org.jspecify.annotations.NullMarked;
