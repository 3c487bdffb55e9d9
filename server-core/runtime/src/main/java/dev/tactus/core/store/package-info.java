/**
 * The typed store over whichever backend is on. Each service and room has a view of its own, which
 * is used only on its turn.
 */
@NullMarked
package dev.tactus.core.store;

import org.jspecify.annotations.NullMarked;
