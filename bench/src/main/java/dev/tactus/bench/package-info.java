/** The benchmarks, a class each, and the command that runs them in turn on its main thread. */
@NullMarked
package dev.tactus.bench;

import org.jspecify.annotations.NullMarked;
