package io.saddlebag.internal.console.http;

/** A refusal, with the status and the words that the client gets. */
public final class HttpError extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    public HttpError(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public static HttpError badRequest(String message) {
        return new HttpError(400, message);
    }

    public static HttpError notFound(String message) {
        return new HttpError(404, message);
    }

    int status() {
        return status;
    }
}
