package dev.sluice.jdbc.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.jdbc.internal.engine.duckdb.DuckDbSyntax;
import dev.sluice.jdbc.internal.engine.postgres.PostgresSyntax;
import dev.sluice.jdbc.internal.engine.sqlite.SqliteSyntax;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FragmentsTest {
    private static final Syntax POSTGRES = PostgresSyntax.INSTANCE;

    @Test
    void findsParametersButNoCastsSlicesStringsOrComments() {
        assertThat(Fragments.parameters(
                        "a=:One::int AND b[1:n] = ':no' /* :no */ AND \":no\" IN (:from) -- :no", POSTGRES))
                .map(Fragments.Parameter::name)
                .containsExactly("One", "from");
    }

    @Test
    void findsASubqueryInAnyFormAndNotInAString() {
        assertThat(Fragments.hasSubquery("(TABLE bands) = :n", POSTGRES)).isTrue();
        assertThat(Fragments.hasSubquery("(FROM bands) > pay", DuckDbSyntax.INSTANCE))
                .isTrue();
        assertThat(Fragments.hasSubquery("pay IN bands", SqliteSyntax.INSTANCE)).isTrue();
        assertThat(Fragments.hasSubquery("coalesce(kind, 'select table')", POSTGRES))
                .isFalse();
    }

    @Test
    void bindsValuesSoThatTheyStayValues() {
        assertThat(Fragments.bind("a -:n LIMIT:n", POSTGRES, name -> POSTGRES.literal(-1)))
                .isEqualTo("a -(-1) LIMIT (-1)");
    }

    @Test
    void refusesAValueThatTextCannotCarry() {
        assertThat(List.<Object>of("a\0b", Double.NaN, List.of()))
                .allSatisfy(value ->
                        assertThatThrownBy(() -> POSTGRES.literal(value)).isInstanceOf(IllegalArgumentException.class));
    }

    @Test
    void dropsTheCommentThatWouldSwallowAClosingParenthesis() {
        assertThat(Fragments.expression("a IS DISTINCT FROM (SELECT 1, 2) -- why", POSTGRES))
                .isEqualTo("a IS DISTINCT FROM (SELECT 1, 2)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "a) OR (b",
                "(a",
                "a;",
                "a, b",
                "a UNION SELECT 1",
                "a ORDER BY 1",
                "a LIMIT 1",
                "SELECT 1",
                "TABLE a",
                "a /*",
                "a = 'b",
                "a IN (SELECT 1 FOR UPDATE)"
            })
    void refusesAllButOneExpression(String text) {
        ErrorCode expected = text.isEmpty()
                ? ErrorCode.INVALID_ARGUMENT
                : text.matches(".*(;|UPDATE).*") ? ErrorCode.NOT_READ_ONLY : ErrorCode.UNSUPPORTED_SQL;
        assertThatThrownBy(() -> Fragments.expression(text, POSTGRES))
                .isInstanceOfSatisfying(
                        ToolException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(expected));
    }
}
