/**
 * The real runtime for a plugin's tests, with no sockets and no sleeping. Everything runs on the
 * test's own thread, and the clock moves only when the test moves it.
 */
@NullMarked
package dev.tactus.testkit;

import org.jspecify.annotations.NullMarked;
