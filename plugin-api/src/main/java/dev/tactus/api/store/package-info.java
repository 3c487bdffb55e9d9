/**
 * Durable data. A stage completes on the turn of the service or room that asked, and a write's only
 * once it is durable. While the store is away, stages fail with 503.
 */
@NullMarked
package dev.tactus.api.store;

import org.jspecify.annotations.NullMarked;
