package dev.sluice.jdbc.internal.write;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.dialect.WriteDialect;
import dev.sluice.jdbc.internal.value.ValueKind;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.JsonText;
import dev.sluice.result.ToolException;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A column as the engine has it, whatever mask an account sees it through. It turns values into parameters.
 *
 * @param kind what its values are read as
 */
record TargetColumn(WriteDialect dialect, TableColumn real, ValueKind kind) {
    String name() {
        return real.name();
    }

    /**
     * Returns the parameter for a caller's value.
     *
     * @throws ToolException {@code invalid_argument} if it is not of the column's type
     */
    @Nullable
    Object parameterOfGiven(@Nullable Object given) {
        if (given == null) {
            return null;
        }
        try {
            return given instanceof Boolean flag && dialect.isFlag(real)
                    ? dialect.parameter(real, flag ? 1L : 0L)
                    : dialect.parameter(real, GivenValues.read(dialect.accepted(real, kind), given));
        } catch (IllegalArgumentException wrong) {
            throw new ToolException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The value of " + Texts.quote(name()) + " must be " + wrong.getMessage() + ".");
        }
    }

    /** Returns the parameter that finds a value which was read from this column. */
    Object parameterOfRead(Object read) {
        return dialect.parameter(real, kind == ValueKind.INSTANT ? GivenValues.read(kind, read) : widened(read));
    }

    private static Object widened(Object read) {
        if (read instanceof Integer number) {
            return number.longValue();
        } else if (read instanceof Float number) {
            return number.doubleValue();
        } else if (read instanceof BigInteger number) {
            return new BigDecimal(number);
        }
        return read instanceof JsonText json ? json.text() : read;
    }
}
