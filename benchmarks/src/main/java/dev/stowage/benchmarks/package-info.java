/** JMH benchmarks. Build them with {@code mvn -Pbenchmarks package}; {@code docs/performance.md} has the method. */
@NullMarked
package dev.stowage.benchmarks;

import org.jspecify.annotations.NullMarked;
