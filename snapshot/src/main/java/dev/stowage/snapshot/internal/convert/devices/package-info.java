/** Turns the objects of resource.k8s.io into Stowage's values. Not part of the public API. */
@NullMarked
package dev.stowage.snapshot.internal.convert.devices;

import org.jspecify.annotations.NullMarked;
