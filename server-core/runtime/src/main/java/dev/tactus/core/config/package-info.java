/**
 * Reads the YAML conf into records, and explains each mistake in a sentence. Every scalar stays
 * text until its key's type is known. It runs on the thread that boots the node or reloads a
 * plugin.
 */
@NullMarked
package dev.tactus.core.config;

import org.jspecify.annotations.NullMarked;
