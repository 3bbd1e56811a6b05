/** Each route builder here is one example, and {@link io.saddlebag.examples.dsl.Main} runs it. */
@NullMarked
package io.saddlebag.examples.dsl;

import org.jspecify.annotations.NullMarked;
