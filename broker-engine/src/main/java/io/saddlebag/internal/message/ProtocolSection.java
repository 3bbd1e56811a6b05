package io.saddlebag.internal.message;

/**
 * What a wire protocol must remember of a message and the engine has no field for. It is stored with the message and
 * read only by the protocol that it names.
 */
@SuppressWarnings("ArrayRecordComponent") // Shared and never changed, like a body.
public record ProtocolSection(String protocol, byte[] bytes) {}
