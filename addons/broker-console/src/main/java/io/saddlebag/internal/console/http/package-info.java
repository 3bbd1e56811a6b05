/** A small, strict layer over the JDK's HTTP server: routes, parameters, JSON, logins and the guards. */
@NullMarked
package io.saddlebag.internal.console.http;

import org.jspecify.annotations.NullMarked;
