package dev.sluice.jdbc.internal.compare;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TypesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            integer                      | bigint(20) unsigned | true
            boolean                      | tinyint(1)          | true
            boolean                      | tinyint(4)          | false
            numeric(10,2)                | DECIMAL(10, 2)      | true
            numeric(10,0)                | decimal(10)         | true
            numeric(10,2)                | decimal(10,3)       | false
            numeric                      | double              | false
            character varying(40)        | varchar(40)         | true
            character varying(40)        | varchar(80)         | false
            text                         | varchar(80)         | true
            timestamp(3) with time zone  | datetime(6)         | true
            timestamp without time zone  | date                | false
            time without time zone       | timestamp           | false
            jsonb                        | longtext            | true
            jsonb                        | text                | false
            bytea                        | BLOB                | true
            integer[]                    | array(bigint)       | true
            integer[]                    | integer             | false
            text[]                       | array(bigint)       | false
            enum('a','B')                | ENUM('a', 'B')      | true
            enum('a','B')                | enum('a','b')       | false
            enum('a')                    | varchar(9)          | true
            uuid                         | ""                  | true
            """)
    void tellsLikeTypesAcrossEngines(String first, String second, boolean alike) {
        assertThat(Types.alike(first, second)).isEqualTo(alike);
        assertThat(Types.alike(second, first)).isEqualTo(alike);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int(11)        | INT           | true
            DECIMAL (5, 2) | decimal(5,2)  | true
            int            | bigint        | false
            int            | int unsigned  | false
            tinyint(1)     | tinyint(4)    | false
            """)
    void ignoresOnlySpellingWithinAnEngine(String first, String second, boolean same) {
        assertThat(Types.same(first, second)).isEqualTo(same);
    }
}
