/** The simplified API, made of the classic one. */
@NullMarked
package io.saddlebag.internal.jms.context;

import org.jspecify.annotations.NullMarked;
