/** Guess the number: a whole plugin in one service, which runs one callback at a time. */
@NullMarked
package dev.tactus.example.guess;

import org.jspecify.annotations.NullMarked;
