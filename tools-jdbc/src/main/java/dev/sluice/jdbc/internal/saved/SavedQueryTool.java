package dev.sluice.jdbc.internal.saved;

import dev.sluice.access.Scope;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.query.AccountDatabase;
import dev.sluice.jdbc.internal.query.Database;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import dev.sluice.tool.Checkup;
import dev.sluice.tool.Effect;
import dev.sluice.tool.Finding.Level;
import dev.sluice.tool.Schema;
import dev.sluice.tool.Tool;
import dev.sluice.tool.ToolSpec;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One saved query. It runs exactly as the caller's own SQL would, and so shows no more than that could. */
public final class SavedQueryTool implements Tool {
    private final Database connection;
    private final String sql;
    private final List<SavedParameter> parameters;
    private final ToolSpec spec;

    /**
     * Returns the tool, without reaching its database.
     *
     * @throws IllegalArgumentException if a client would reject the name, or the engine is known and the SQL is wrong
     */
    public SavedQueryTool(
            String name, Database connection, String description, String sql, List<SavedParameter> parameters) {
        this.connection = connection;
        this.sql = sql;
        this.parameters = List.copyOf(parameters);
        ToolSpec.Builder builder = ToolSpec.builder(name, Effect.READ).description(description);
        for (SavedParameter parameter : parameters) {
            if (parameter.required()) {
                builder.required(parameter.name(), parameter.schema());
            } else {
                builder.optional(parameter.name(), parameter.schema());
            }
        }
        this.spec = builder.optional(SavedParameter.MAX_ROWS, Schema.integer().atLeast(1))
                .output(Schema.rows())
                .build();
        connection.source().knownEngine().ifPresent(this::template);
    }

    private SqlTemplate template(Dialect dialect) {
        try {
            return new SqlTemplate(dialect, sql, parameters);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The saved query " + Texts.quote(spec.name()) + " cannot be used: " + e.getMessage(), e);
        }
    }

    @Override
    public ToolSpec spec() {
        return spec;
    }

    @Override
    public boolean isOfferedTo(Scope scope) {
        return scope.grant(connection.name()).isPresent();
    }

    @Override
    public ToolResult call(Call call) {
        try {
            return connection.read(
                    call, database -> database.rows(bind(database, parameter -> parameter.valueIn(call.arguments()))));
        } catch (ToolException failure) {
            throw connection.restricts(call.scope()) && mayQuoteSql(failure)
                    ? new ToolException(
                            failure.code(),
                            "The saved query failed for this account, whose policy may hide what it reads. Check the"
                                    + " arguments, or ask the operator to run 'sluice check'.")
                    : withoutPosition(failure);
        }
    }

    /** The caller did not write the SQL, so the names in it may be news. An error from data names nothing. */
    private static boolean mayQuoteSql(ToolException failure) {
        return failure.code() == ErrorCode.NOT_FOUND
                || (failure.code() == ErrorCode.SQL_ERROR
                        && !String.valueOf(failure.details().get("sql_state")).matches("2[12]..."));
    }

    /** Has the engine plan the query for each role that is offered it, if its connection is the one that has answered. */
    public void check(Database answering, Checkup checkup) {
        if (!answering.equals(connection)) {
            return;
        }
        for (Scope role : checkup.roles()) {
            if (isOfferedTo(role) && role.allowsTool(spec.name())) {
                check(checkup, checkup.accountsOf(role).stream().findFirst().orElse(role));
            }
        }
    }

    private void check(Checkup checkup, Scope scope) {
        String subject = "Query " + spec.name();
        String role = "for role " + scope.account().role();
        try {
            checkup.attempt(
                    scope,
                    call -> connection.read(
                            call, database -> database.plan(bind(database, SavedParameter::sample), false)));
            checkup.report(Level.OK, subject, "works " + role);
        } catch (ToolException failure) {
            Level level = isInconclusive(failure) ? Level.WARNING : Level.BROKEN;
            checkup.report(
                    level,
                    subject,
                    (level == Level.BROKEN ? "fails " : "could not be tried ") + role + ": " + failure.getMessage());
        }
    }

    /** A made-up argument may not fit its column (SQLSTATE class 22), and a broken rule is the policy check's to report. */
    private boolean isInconclusive(ToolException failure) {
        String state = String.valueOf(failure.details().get("sql_state"));
        return failure.code() == ErrorCode.POLICY_ERROR
                || (state.startsWith("22") && parameters.stream().anyMatch(each -> each.defaultValue() == null));
    }

    /** How a string must be quoted depends on the database's own settings, which are known only inside a read. */
    private String bind(AccountDatabase database, Function<SavedParameter, @Nullable Object> values) {
        try {
            return template(database.dialect()).bind(values);
        } catch (IllegalArgumentException e) {
            LoggerFactory.getLogger(SavedQueryTool.class).error(Texts.printable(String.valueOf(e.getMessage())));
            throw new ToolException(ErrorCode.UNSUPPORTED_SQL, e.getMessage() + ". Its operator must mend it.");
        }
    }

    /** A position would count in text that the caller has never seen. */
    private static ToolException withoutPosition(ToolException failure) {
        ToolException plain = new ToolException(failure.code(), failure.getMessage(), failure.getCause());
        for (Map.Entry<String, Object> detail : failure.details().entrySet()) {
            plain = detail.getKey().equals("position") ? plain : plain.with(detail.getKey(), detail.getValue());
        }
        return plain;
    }
}
