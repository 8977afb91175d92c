/** Builders, generators and example files for tests. */
@NullMarked
package dev.stowage.testdata;

import org.jspecify.annotations.NullMarked;
