/**
 * The typed store, on top of whichever backend is enabled. Each service and room has its own view,
 * which is used only on its turn. {@code Stores} and {@code StoreFence} are safe on any thread.
 */
@NullMarked
package dev.tactus.core.store;

import org.jspecify.annotations.NullMarked;
