/**
 * Services, where all gameplay code runs. A service has a mailbox and runs one callback at a time,
 * on some worker thread, so its fields need no locks. Every {@code CompletionStage} that the API
 * returns completes on that service's own turn. Never block in a callback.
 */
@NullMarked
package dev.tactus.api.service;

import org.jspecify.annotations.NullMarked;
