/**
 * What every game uses: its plugin's context, players and failures. Game code runs in services (see
 * {@link dev.tactus.api.service}); each type here says which threads may use it.
 */
@NullMarked
package dev.tactus.api;

import org.jspecify.annotations.NullMarked;
