/**
 * The component's way to a JMS provider. A {@code Link} outlives outages and has one {@code Line}, a connection, at a
 * time. Messages leave through an {@code Outlet} and arrive through an {@code Inlet}, each a session that stays open.
 */
@NullMarked
package io.saddlebag.internal.camel.link;

import org.jspecify.annotations.NullMarked;
