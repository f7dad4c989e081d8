package dev.sluice.examples;

import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import dev.sluice.result.Column;
import dev.sluice.result.RowWriter;
import dev.sluice.tool.Effect;
import dev.sluice.tool.Schema;
import dev.sluice.tool.Tool;
import dev.sluice.tool.ToolSpec;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** A host's own tool and audit sink. The tool checks no argument, counts no row and logs nothing, yet all are done. */
public final class CustomTool {
    public static void main(String[] args) {
        ToolSpec spec = ToolSpec.builder("list_time_zones", Effect.READ)
                .description("Lists the time zones of a region")
                .required("region", Schema.string().described("Such as Europe"))
                .output(Schema.rows())
                .build();
        Tool zones = Tool.of(spec, call -> {
            RowWriter rows = call.rows(List.of(new Column("zone", "text")));
            for (String zone : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
                if (zone.startsWith(call.arguments().string("region")) && !rows.add(List.of(zone))) {
                    break;
                }
            }
            return rows.finish();
        });

        try (Sluice sluice = Sluice.builder()
                .tool(zones)
                .limits(Limits.defaults().with(Limit.MAX_ROWS, 3))
                .audit(record -> System.out.println("audit: " + record.tool() + " " + record.outcome()))
                .build()) {
            for (Object region : List.of("Europe", 42)) {
                var result = sluice.call(Account.local(), "list_time_zones", Map.of("region", region));
                System.out.println(result.json());
            }
        }
    }

    private CustomTool() {}
}
