package dev.sluice.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Policy;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.Programs;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.limit.Limits;
import dev.sluice.result.ErrorCode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What extensions compute runs, though they often declare it volatile or give it overloads that read tables. */
final class PostgresExtensionsTest {
    private static final Policy RESTRICTING = Policy.open().hideColumns("places.owner");

    @Test
    void runsPostGisWithItsRastersAndTopologies() {
        TestDatabase maps = with("postgis", "postgis_raster", "postgis_topology");
        maps.execute("""
                CREATE TABLE places (id int, owner text, spot geometry(Point, 4326));
                INSERT INTO places VALUES (1, 'a', 'POINT(0 0)'), (2, 'b', 'POINT(3 4)');
                CREATE TABLE parcels (shape topology.topogeometry, id int)""");
        try (Caller open = Caller.of(maps.url());
                Caller restricted = restricted(maps)) {
            for (Caller caller : List.of(open, restricted)) {
                assertThat(caller.rows("""
                        SELECT ST_AsText(ST_MakeLine(spot ORDER BY id)), ST_NumGeometries(ST_Collect(spot)),
                            min(ST_SRID(spot)), min(GeometryType(spot::geometry(Point, 4326))),
                            count(CAST(spot AS geometry(Point))), count(ST_Intersection(spot, spot)),
                            cardinality(ST_ClusterWithin(spot, 1))
                        FROM places""")).isEqualTo("[[\"LINESTRING(0 0,3 4)\",2,4326,\"POINT\",2,2,2]]");
                assertThat(caller.rows("SELECT ST_ClusterKMeans(spot, 1) OVER (), ST_X(public.ST_Simplify(spot, 1))"
                                + " FROM places ORDER BY id LIMIT 1"))
                        .startsWith("[[0,0");
                for (String sql : List.of(
                        "SELECT topology.CreateTopology('t')",
                        "SELECT DropGeometryTable('places')",
                        "SELECT ST_MapAlgebra(NULL::raster, 1, NULL, '1')")) {
                    caller.refused(ErrorCode.FUNCTION_NOT_ALLOWED, "run_select", "sql", sql);
                }
            }
            open.rows("SELECT ST_Simplify(spot, 1) FROM places");
            // A made-up topogeometry would fetch shapes from the topology's own tables.
            restricted.refused(
                    ErrorCode.FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT ST_Simplify(ROW(1, 1, 1, 1), 0)");
            restricted.refused(
                    ErrorCode.SQL_ERROR, "run_select", "sql", "SELECT shape FROM parcels UNION ALL SELECT '(1,1,1,1)'");
            restricted.refused(ErrorCode.FORBIDDEN, "run_select", "sql", "SELECT ST_AsText('(1,1,1,1)'::topogeometry)");
        }
    }

    @Test
    void runsAnAggregateWhoseCompiledPartsDeclareNothing() {
        try (Caller caller = Caller.of(with("intagg").url())) {
            assertThat(caller.rows("SELECT int_array_aggregate(n) FROM generate_series(1, 2) n"))
                    .isEqualTo("[[[1,2]]]");
        }
    }

    @Test
    void listsASqlAsciiDatabaseAndNamesTheWayToItsText() {
        TestDatabase system = TestEngines.POSTGRES.createDatabase();
        TestDatabase old = new TestDatabase(TestEngines.POSTGRES, system.name() + "_ascii");
        system.execute("CREATE DATABASE " + old.name() + " ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0");
        old.execute("""
                CREATE TABLE menu AS SELECT E'caf\\351' AS name; COMMENT ON TABLE menu IS E'Caf\\351';
                COMMENT ON COLUMN menu.name IS 'Thé 😀'""");
        try (Caller caller = Caller.of(old.url())) {
            assertThat(caller.call("list_tables").at("/tables/0/comment").asText())
                    .isEqualTo("Caf\\351");
            assertThat(caller.call("describe_table", "table", "menu")
                            .at("/columns/0/comment")
                            .asText())
                    .isEqualTo("Thé 😀");
            String advice = caller.refused(ErrorCode.SQL_ERROR, "run_select", "sql", "SELECT name FROM menu")
                    .toString();
            String expression = advice.replaceFirst(".*select (convert_from.*'UTF8'\\)).*", "$1");
            assertThat(caller.rows("SELECT " + expression + " FROM menu")).isEqualTo("[[\"café\"]]");
        }
    }

    private static TestDatabase with(String... extensions) {
        TestDatabase database = TestEngines.POSTGRES.createDatabase();
        for (String name : extensions) {
            if (database.query("SELECT FROM pg_available_extensions WHERE name = '" + name + "'")
                    .isEmpty()) {
                throw Programs.missing("PostgreSQL's extension " + name);
            }
            database.execute("CREATE EXTENSION " + name);
        }
        return database;
    }

    private static Caller restricted(TestDatabase database) {
        return Caller.of(JdbcConnection.of(database.url()).withPolicy(RESTRICTING), Limits.defaults());
    }
}
