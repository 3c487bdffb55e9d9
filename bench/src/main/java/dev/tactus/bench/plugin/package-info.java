/**
 * The plugin that the benchmarks load into a node: a jar of its own, on the public API alone. Its
 * services run on the node's workers.
 */
@NullMarked
package dev.tactus.bench.plugin;

import org.jspecify.annotations.NullMarked;
