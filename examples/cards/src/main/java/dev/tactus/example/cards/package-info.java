/** Tricks, a ranked card game for two: a room and a service, each run one callback at a time. */
@NullMarked
package dev.tactus.example.cards;

import org.jspecify.annotations.NullMarked;
