/** Claims, slices and classes for tests: written as YAML, or drawn at random. */
@NullMarked
package dev.stowage.testdata.devices;

import org.jspecify.annotations.NullMarked;
