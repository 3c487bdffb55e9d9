/**
 * Immutable copies of what rooms show, made and compared without printing them. A {@link
 * dev.tactus.core.capture.Capturer} runs in its match's steps, and what it makes is safe on any
 * thread.
 */
@NullMarked
package dev.tactus.core.capture;

import org.jspecify.annotations.NullMarked;
