/** The standalone server and its command line. Only this package needs Camel, Spring, picocli and the console. */
@NullMarked
package io.saddlebag.internal.server.cli;

import org.jspecify.annotations.NullMarked;
