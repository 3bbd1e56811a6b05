/** What Spring Boot loads, if it is there, in place of a starter. */
@NullMarked
package io.saddlebag.internal.camel.boot;

import org.jspecify.annotations.NullMarked;
