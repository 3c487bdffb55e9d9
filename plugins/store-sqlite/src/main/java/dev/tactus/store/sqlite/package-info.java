/**
 * The store in one SQLite file. Operations come from any thread into one queue, and all SQL runs on
 * whichever of the node's blocking threads is emptying it, one at a time.
 */
@NullMarked
package dev.tactus.store.sqlite;

import org.jspecify.annotations.NullMarked;
