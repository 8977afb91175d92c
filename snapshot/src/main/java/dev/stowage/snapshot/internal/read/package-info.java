/** Streams files into fabric8 objects. One thread cuts the bytes into fragments of one object each; workers parse a fragment into a tree, bind the tree and hand the object on. Not part of the public API. */
@NullMarked
package dev.stowage.snapshot.internal.read;

import org.jspecify.annotations.NullMarked;
