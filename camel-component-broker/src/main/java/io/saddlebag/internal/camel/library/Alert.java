package io.saddlebag.internal.camel.library;

import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.event.Level;

/**
 * A rule that is broken.
 *
 * @param trouble a sentence's end, after the subject
 */
record Alert(Key key, long value, long threshold, String trouble) {
    /**
     * @param rule the parameter that sets the threshold
     * @param subject a queue, or a limit
     */
    record Key(String rule, String subject) {}

    Report raised() {
        Map<String, Object> headers = headers("raised");
        headers.put("alertValue", value);
        return new Report(Level.WARN, key.subject() + " " + trouble, headers);
    }

    Report cleared() {
        return new Report(Level.INFO, key.subject() + " meets " + key.rule() + " again", headers("cleared"));
    }

    private Map<String, Object> headers(String state) {
        Map<String, Object> headers = new LinkedHashMap<>();
        headers.put("alertState", state);
        headers.put("alertRule", key.rule());
        headers.put("alertSubject", key.subject());
        headers.put("alertThreshold", threshold);
        return headers;
    }
}
