/**
 * Makes rooms and leads players into them. Each kind's lobby is a service, and its classes run on
 * that service's turn unless they say otherwise.
 */
@NullMarked
package dev.tactus.core.lobby;

import org.jspecify.annotations.NullMarked;
