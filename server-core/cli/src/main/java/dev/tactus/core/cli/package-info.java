/**
 * The {@code tactus} command. It runs on the main thread, and prints no stack trace for a mistake.
 */
@NullMarked
package dev.tactus.core.cli;

import org.jspecify.annotations.NullMarked;
