/** The way in for Jakarta Messaging 3.1 code: {@link io.saddlebag.jms.BrokerConnectionFactory}. */
@NullMarked
package io.saddlebag.jms;

import org.jspecify.annotations.NullMarked;
