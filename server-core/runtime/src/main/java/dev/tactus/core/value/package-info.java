/**
 * Payloads as values: how they cross between services, plugin generations and the wire. Everything
 * here is safe on any thread.
 */
@NullMarked
package dev.tactus.core.value;

import org.jspecify.annotations.NullMarked;
