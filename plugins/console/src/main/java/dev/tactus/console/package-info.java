/**
 * The operator's console. HTTP requests are read on the console's own threads, and carried out on
 * the turn of a service that every node has. {@code tactus admin} is a client of the same API, in a
 * process of its own.
 */
@NullMarked
package dev.tactus.console;

import org.jspecify.annotations.NullMarked;
