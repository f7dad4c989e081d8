package dev.sluice.jdbc.internal.policy.rule;

import dev.sluice.internal.text.Texts;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import org.slf4j.LoggerFactory;

/** Why a rule cannot be applied, in words for the operator. It travels as the cause of a {@code policy_error}. */
public final class RuleFault extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private RuleFault(String detail) {
        super(detail, null, false, false);
    }

    /** Returns the error for the caller, which tells nothing of the detail. */
    public static ToolException closing(String detail) {
        LoggerFactory.getLogger(RuleFault.class).warn("A policy cannot be applied: {}", Texts.printable(detail));
        return new ToolException(
                ErrorCode.POLICY_ERROR,
                "A rule of this account's policy cannot be applied, so this data is closed. Ask the operator to run"
                        + " 'sluice check', or to read the server's log.",
                new RuleFault(detail));
    }

    /** Returns the detail behind an error, or else its own message. */
    public static String detailOf(ToolException error) {
        return error.getCause() instanceof RuleFault fault ? String.valueOf(fault.getMessage()) : error.getMessage();
    }
}
