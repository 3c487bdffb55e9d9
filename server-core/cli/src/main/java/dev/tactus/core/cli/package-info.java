/** The {@code tactus} command. It runs on the main thread, and shows a mistake as one line. */
@NullMarked
package dev.tactus.core.cli;

import org.jspecify.annotations.NullMarked;
