package dev.sluice.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.internal.text.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgumentsTest {
    private static final Schema SCHEMA = Schema.object()
            .required("sql", Schema.string())
            .optional("max_rows", Schema.integer().atLeast(1))
            .optional("sources", Schema.arrayOf(Schema.object().required("name", Schema.string())));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    {}                                        | 'sql' is required
                    {"sql": null}                             | 'sql' is required
                    {"sql": 1}                                | 'sql' must be a string
                    {"sql": "", "max_rows": "5"}              | 'max_rows' must be an integer
                    {"sql": "", "max_rows": 1.5}              | 'max_rows' must be an integer
                    {"sql": "", "max_rows": 0}                | 'max_rows' must be at least 1
                    {"sql": "", "limit": 5}                   | 'limit' is unknown
                    {"sql": "", "sources": [{"name": "a"}, {}]} | 'sources[1].name' is required
                    {"sql": "", "sources": [null]}            | 'sources[0]' must be an object
                    """)
    void theMessageNamesTheArgument(String json, String message) {
        assertThatThrownBy(() -> Arguments.checked(SCHEMA, Json.object(json))).hasMessageContaining(message);
    }

    @Test
    void nullIsAbsentAndAWholeFractionIsAnInteger() {
        Arguments arguments =
                Arguments.checked(SCHEMA, Json.object("{\"sql\":\"\",\"max_rows\":5.0,\"sources\":null}"));

        assertThat(arguments.findInt("max_rows")).hasValue(5);
        assertThat(arguments.find("sources")).isEmpty();
    }
}
