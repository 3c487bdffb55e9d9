/**
 * What the benchmarks share: servers as real processes, and repeated measurement. It runs on the
 * benchmark's thread, and one more thread for each server reads its output.
 */
@NullMarked
package dev.tactus.bench.rig;

import org.jspecify.annotations.NullMarked;
