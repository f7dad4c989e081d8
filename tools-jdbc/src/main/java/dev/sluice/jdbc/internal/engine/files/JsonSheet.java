package dev.sluice.jdbc.internal.engine.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.sluice.result.JsonText;
import java.io.IOException;
import java.io.StringWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON Lines, an array of records, or records one after another. Each key of a record is a column. */
final class JsonSheet implements Sheet {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_YAML_COMMENTS,
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private static final Pattern LINES = Pattern.compile("(?i).*\\.(?:jsonl|ndjson)(?:\\.\\w+)?");
    private static final int HEAD = 1 << 16;

    private final DataFile file;
    private final Map<String, Integer> columns = new LinkedHashMap<>();

    JsonSheet(DataFile file) {
        this.file = file;
    }

    @Override
    public long read(long mostRows, Visitor visitor) throws IOException, SQLException {
        boolean arraysAreRecords = arraysAreRecords();
        long rows = 0;
        try (RecordReader text = new RecordReader(file.text());
                JsonParser json = JSON.createParser(text)) {
            while (rows < mostRows && json.nextToken() != null) {
                boolean opensRecords = json.hasToken(JsonToken.START_ARRAY)
                        && json.getParsingContext().getNestingDepth() == 1
                        && !arraysAreRecords;
                if (!opensRecords && !json.hasToken(JsonToken.END_ARRAY)) {
                    visitor.visit(json.currentTokenLocation().getLineNr(), cells(json));
                    text.startRecord();
                    rows++;
                }
            }
        } catch (JsonProcessingException malformed) {
            throw new Unreadable(problem(malformed));
        }
        return rows;
    }

    /** In JSON Lines, a line may be an array. A file that is one array of objects is still a list of records. */
    private boolean arraysAreRecords() throws IOException {
        String head = file.head(HEAD).strip();
        return LINES.matcher(file.path().toString()).matches()
                && (!head.matches("(?s)\\[\\s*\\{.*")
                        || Pattern.compile("]\\s*\\n\\[").matcher(head).find());
    }

    private static String problem(JsonProcessingException malformed) {
        if (malformed.getLocation() == null) {
            return "a value is too long, or nested too deeply.";
        }
        String line = " (line " + malformed.getLocation().getLineNr() + ").";
        return String.valueOf(malformed.getOriginalMessage()).startsWith("Duplicate")
                ? "a record has the same key twice" + line
                : "it is not valid JSON, or is cut short" + line;
    }

    private List<@Nullable Object> cells(JsonParser json) throws IOException {
        List<@Nullable Object> cells = new ArrayList<>();
        if (!json.hasToken(JsonToken.START_OBJECT)) {
            put(cells, "value", json);
            return cells;
        }
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            json.nextToken();
            put(cells, key, json);
        }
        return cells;
    }

    private void put(List<@Nullable Object> cells, String key, JsonParser json) throws IOException {
        int index = columns.computeIfAbsent(key, added -> columns.size());
        while (cells.size() <= index) {
            cells.add(null);
        }
        cells.set(
                index,
                switch (json.currentToken()) {
                    case VALUE_NULL -> null;
                    case VALUE_STRING -> json.getText();
                    case START_OBJECT, START_ARRAY -> nested(json);
                    default -> new JsonText(json.getText());
                });
    }

    /** Copies a value with its numbers as they are written. */
    private static JsonText nested(JsonParser json) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            do {
                if (json.currentToken().isNumeric()) {
                    copy.writeNumber(json.getText());
                } else {
                    copy.copyCurrentEvent(json);
                }
            } while (!copy.getOutputContext().inRoot() && json.nextToken() != null);
        }
        return new JsonText(text.toString());
    }

    @Override
    public List<String> labels() {
        return List.copyOf(columns.keySet());
    }

    @Override
    public List<String> notes() {
        return List.of();
    }

    @Override
    public boolean isTyped() {
        return true;
    }

    @Override
    public Set<Spelling> habits(List<Survey> surveys) {
        return Set.of(Spelling.DECIMAL_POINT);
    }
}
