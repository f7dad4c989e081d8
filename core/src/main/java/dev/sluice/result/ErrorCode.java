package dev.sluice.result;

import java.util.Locale;

/** Why a call failed. Programs may rely on the code; the message beside it is for a reader and may change. */
public enum ErrorCode {
    /** An argument is missing, unknown, of the wrong type or out of range. */
    INVALID_ARGUMENT,
    /** No such thing exists for this account. What is hidden answers in the same way. */
    NOT_FOUND,
    /** The SQL is anything but one plain read. */
    NOT_READ_ONLY,
    /** The SQL calls a function that may change something or reach outside the data. */
    FUNCTION_NOT_ALLOWED,
    /** The guard cannot tell what the SQL does, or cannot apply the policy to it. */
    UNSUPPORTED_SQL,
    /** The engine rejected the query. */
    SQL_ERROR,
    /** The engine rejected the change. */
    CONSTRAINT_VIOLATION,
    /** The thing is visible, but this use of it is not permitted. */
    FORBIDDEN,
    /** The call ran out of time. */
    TIMEOUT,
    /** The caller withdrew the call. */
    CANCELLED,
    /** The planner's estimate is over the account's limit. */
    TOO_EXPENSIVE,
    /** The input or the result is over a size limit. */
    TOO_LARGE,
    /** A budget is spent for now. */
    RATE_LIMITED,
    /** The change has not been approved yet. */
    APPROVAL_REQUIRED,
    /** The change was rejected, has expired, or its rows have changed. */
    CONFLICT,
    /** A rule cannot be applied, so its connection or table is closed to this account. */
    POLICY_ERROR,
    /** Something that the call needs is down. */
    UNAVAILABLE,
    /** The Database Agent API failed. */
    UPSTREAM_ERROR,
    /** A fault in Sluice or in a tool. The message holds an id that the log also has. */
    INTERNAL;

    /** Returns the code as results and the audit trail spell it, such as {@code not_found}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
