/** A policy's rules as data, indexed by the tables that they name. */
@NullMarked
package dev.sluice.jdbc.internal.policy.rule;

import org.jspecify.annotations.NullMarked;
