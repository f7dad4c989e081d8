/** Stands between every tool and a database, so that an account meets only what it may see. */
@NullMarked
package dev.sluice.jdbc.internal.policy;

import org.jspecify.annotations.NullMarked;
