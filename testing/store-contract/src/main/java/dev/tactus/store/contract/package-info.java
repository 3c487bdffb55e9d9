/**
 * What any store backend and any shared journal must do, as JUnit tests that a backend's own test
 * extends. They run on the test's thread, and give a store real threads and a clock that they move.
 */
@NullMarked
package dev.tactus.store.contract;

import org.jspecify.annotations.NullMarked;
