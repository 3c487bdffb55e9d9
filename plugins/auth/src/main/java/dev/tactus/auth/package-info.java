/**
 * The shipped ways to log in. Each authenticator runs on the turn of its own service, so nothing
 * here is locked; only bcrypt runs elsewhere. A library is loaded when it is first needed.
 */
@NullMarked
package dev.tactus.auth;

import org.jspecify.annotations.NullMarked;
