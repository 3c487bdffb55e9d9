/**
 * Loads, starts and reloads plugins, and implements the API's contexts. The boot runs on the
 * booting thread, and reloads run one at a time on a blocking thread. A service's context is used
 * on that service's turn.
 */
@NullMarked
package dev.tactus.core.plugin;

import org.jspecify.annotations.NullMarked;
