/** The admin API, built on top of the queues and not inside them. */
@NullMarked
package io.saddlebag.internal.admin;

import org.jspecify.annotations.NullMarked;
