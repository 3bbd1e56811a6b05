package io.saddlebag.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.saddlebag.internal.console.http.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A client of one console. A path without a leading slash is under the API's root. */
record Http(HttpClient client, URI console, Map<String, String> headers) {
    private static final HttpClient PLAIN =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Http(URI console) {
        this(PLAIN, console, Map.of("Content-Type", "application/json"));
    }

    record Answer(int status, HttpHeaders headers, String text) {
        /** The value at a path such as {@code items.0.id}. */
        Object at(String path) {
            Object value = parse();
            for (String step : path.split("\\.", -1)) {
                value = value instanceof List<?> list
                        ? list.get(Integer.parseInt(step))
                        : ((Map<?, ?>) value).get(step);
            }
            return value;
        }

        /** One field of each object in an array. */
        List<Object> each(String array, String field) {
            assertThat(status).as(text).isEqualTo(200);
            return ((List<?>) at(array))
                    .stream().<Object>map(item -> ((Map<?, ?>) item).get(field)).toList();
        }

        void assertRefused(int expected, String words) {
            assertThat(status).as(text).isEqualTo(expected);
            assertThat((String) at("error")).contains(words);
        }

        private Object parse() {
            try {
                return Json.read(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
            } catch (IOException e) {
                throw new UncheckedIOException(text, e);
            }
        }
    }

    Http with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Http(client, console, more);
    }

    Http as(String user, String password) {
        return with(
                "Authorization",
                "Basic "
                        + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8)));
    }

    /** The parameters are names and values in turn. */
    Answer get(String path, Object... parameters) {
        String query = IntStream.range(0, parameters.length / 2)
                .mapToObj(i -> parameters[2 * i] + "="
                        + URLEncoder.encode(parameters[2 * i + 1].toString(), StandardCharsets.UTF_8))
                .collect(Collectors.joining("&"));
        return call(request(query.isEmpty() ? path : path + "?" + query));
    }

    @CanIgnoreReturnValue
    Answer post(String path, Map<String, ?> parameters) {
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        try {
            Json.write(parameters, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return post(path, json.toString(StandardCharsets.UTF_8));
    }

    Answer post(String path, String body) {
        return call(request(path).POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(console.resolve(path.startsWith("/") ? path : "/api/v1/" + path));
        headers.forEach(request::header);
        return request;
    }

    private Answer call(HttpRequest.Builder request) {
        HttpResponse<String> response = client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(response.statusCode(), response.headers(), response.body());
    }
}
