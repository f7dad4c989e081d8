package dev.sluice;

import dev.sluice.access.Account;
import dev.sluice.access.Scope;
import dev.sluice.audit.AuditSink;
import dev.sluice.internal.text.Texts;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.result.ToolResult;
import dev.sluice.state.StateStore;
import dev.sluice.tool.Arguments;
import dev.sluice.tool.Call;
import dev.sluice.tool.Effect;
import dev.sluice.tool.Tool;
import java.time.Clock;
import java.util.Map;

/**
 * The one path of every call:
 *
 * <pre>audit( scope → find the tool → check the arguments → admit → call under a deadline → bound the result )</pre>
 */
final class Pipeline {
    private final Scopes scopes;
    private final Surface surface;
    private final Admission admission;
    private final StateStore state;
    private final AuditSink audit;
    private final Clock clock;
    private final CallsInFlight inFlight = new CallsInFlight();

    Pipeline(Scopes scopes, Surface surface, Admission admission, StateStore state, AuditSink audit, Clock clock) {
        this.scopes = scopes;
        this.surface = surface;
        this.admission = admission;
        this.state = state;
        this.audit = audit;
        this.clock = clock;
    }

    ToolResult call(Account account, String tool, Map<String, ?> arguments, CallControl control) {
        inFlight.add(control);
        try {
            return audited(account, tool, arguments, control);
        } finally {
            inFlight.remove(control);
        }
    }

    /** Cancels every call, now and later, and waits a moment for their queries to end and their records to be written. */
    void stop() {
        inFlight.cancelAll();
    }

    private ToolResult audited(Account account, String tool, Map<String, ?> arguments, CallControl control) {
        AuditLine line = new AuditLine(audit, clock.instant(), account, tool, arguments);
        ToolResult result;
        try {
            result = callInScope(scopes.of(account), tool, arguments, control, line);
        } catch (ToolException unknownRole) {
            result = ToolResult.error(unknownRole);
        }
        try {
            line.finish(result);
            return result;
        } catch (ToolException unwritten) {
            return ToolResult.error(unwritten);
        }
    }

    private ToolResult callInScope(
            Scope scope, String name, Map<String, ?> values, CallControl control, AuditLine line) {
        int maxBytes = scope.limits().maxBytes();
        try {
            Tool tool = surface.find(scope, name).orElseThrow(() -> unknownTool(name));
            Arguments arguments = Arguments.checked(tool.spec().input(), values);
            try (Deadline deadline = Deadline.start(tool.timeout(scope), control);
                    Admission.Slot slot = admission.admit(scope, deadline)) {
                DailyBudget budget = new DailyBudget(scope, state, clock);
                Call call = new RunningCall(scope, arguments, state, deadline, budget, control, line);
                return within(maxBytes, run(tool, call));
            }
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError | LinkageError | AssertionError failure) {
            return Failures.result(failure, maxBytes);
        }
    }

    private static ToolResult run(Tool tool, Call call) {
        call.checkRunning();
        if (tool.spec().effect() == Effect.WRITE) {
            // A write that was stopped may still have happened, and only the tool can tell.
            return tool.call(call);
        }
        // Whatever else a stopped tool says is an echo of the stop: a driver's complaint, or rows cut short.
        ToolResult result;
        try {
            result = tool.call(call);
        } catch (RuntimeException failure) {
            call.checkRunning();
            throw failure;
        }
        call.checkRunning();
        return result;
    }

    private static ToolResult within(int maxBytes, ToolResult result) {
        if (result.size() > maxBytes) {
            throw new ToolException(
                    ErrorCode.TOO_LARGE,
                    "The result is over the limit of " + maxBytes + " bytes. Ask for less at a time.");
        }
        return result;
    }

    private static ToolException unknownTool(String name) {
        return new ToolException(
                ErrorCode.NOT_FOUND, "Unknown tool " + Texts.quote(name) + ". List the tools to see what there is.");
    }
}
