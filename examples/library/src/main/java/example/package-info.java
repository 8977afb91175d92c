/** A program that links Stowage. */
@NullMarked
package example;

import org.jspecify.annotations.NullMarked;
