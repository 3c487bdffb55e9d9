/**
 * The conf: YAML in, records out, and a sentence for every mistake. Every scalar stays text until
 * its key's type is known. Runs on the thread that boots the node.
 */
@NullMarked
package dev.tactus.core.config;

import org.jspecify.annotations.NullMarked;
