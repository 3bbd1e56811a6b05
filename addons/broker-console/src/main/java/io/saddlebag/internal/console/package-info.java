/** The console's server: it puts the pages and the API on a port. The pages themselves are resources beside it. */
@NullMarked
package io.saddlebag.internal.console;

import org.jspecify.annotations.NullMarked;
