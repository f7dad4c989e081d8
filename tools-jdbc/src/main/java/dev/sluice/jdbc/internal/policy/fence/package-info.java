/** Works out whether a query's conditions could fail on a filtered-out row, and which of them may cross the fence that then goes up. */
@NullMarked
package dev.sluice.jdbc.internal.policy.fence;

import org.jspecify.annotations.NullMarked;
