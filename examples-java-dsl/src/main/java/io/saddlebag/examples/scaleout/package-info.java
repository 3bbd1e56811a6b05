/** Beyond one broker: routes that also run on a cluster, and routes that join an edge to a centre. Their tests run them. */
@NullMarked
package io.saddlebag.examples.scaleout;

import org.jspecify.annotations.NullMarked;
