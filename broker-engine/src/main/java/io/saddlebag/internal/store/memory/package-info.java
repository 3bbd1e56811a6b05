/** The store of a broker that keeps nothing across a restart. */
@NullMarked
package io.saddlebag.internal.store.memory;

import org.jspecify.annotations.NullMarked;
