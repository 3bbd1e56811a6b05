/** Looking into a running broker and repairing it. Start at {@link io.saddlebag.admin.BrokerAdmin}. */
@NullMarked
package io.saddlebag.admin;

import org.jspecify.annotations.NullMarked;
