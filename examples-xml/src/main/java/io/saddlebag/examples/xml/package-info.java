/** Runs the Spring XML files in {@code src/main/resources}, each of which is one example. */
@NullMarked
package io.saddlebag.examples.xml;

import org.jspecify.annotations.NullMarked;
