"""Uses the broker at the given URL as a Python application would. AmqpPythonTest sets up and checks the Java side."""

import sys
import uuid

from proton import ConnectionException, Message, symbol, ubyte
from proton.reactor import Container, Copy, DurableSubscription, Selector
from proton.utils import BlockingConnection, SyncRequestResponse


def connect(password="secret"):
    container = Container()
    container.container_id = "python"
    return BlockingConnection(
        sys.argv[1], timeout=30, container=container, user="ann", password=password, allow_insecure_mechs=True
    )


def expect(actual, expected):
    if actual != expected:
        raise AssertionError(f"expected {expected!r}, got {actual!r}")


def take(receiver):
    message = receiver.receive()
    receiver.accept()
    return message


def a_wrong_password_is_refused():
    try:
        connect("wrong")
    except ConnectionException as refusal:
        expect("amqp:unauthorized-access" in str(refusal), True)
    else:
        raise AssertionError("the login was accepted")


def types_that_jms_lacks_arrive_unchanged(connection):
    sent = Message(id=uuid.uuid4(), body={"lines": [{"n": ubyte(1)}, symbol("s")]}, annotations={symbol("x-opt-a"): 1})
    connection.create_sender("echo").send(sent)
    received = take(connection.create_receiver("echo"))
    expect((received.id, received.body, received.annotations), (sent.id, sent.body, sent.annotations))
    expect(type(received.body["lines"][0]["n"]), ubyte)


def java_and_python_read_each_other(connection):
    received = take(connection.create_receiver("from-java"))
    expect((received.body, received.correlation_id, received.reply_to), ({"n": 1}, 5, "topic://answers"))
    sender = connection.create_sender(None)
    json = Message(address="to-java", id="first", body=b"{}", content_type="application/json", inferred=True)
    json.properties = {"small": ubyte(200)}
    sender.send(json)
    sender.send(Message(address="to-java", body=[1, "two"]))
    expect(SyncRequestResponse(connection, "upper").call(Message(body="hello")).body, "HELLO")


def outcomes_selectors_and_browsing(connection):
    sender = connection.create_sender("outcomes")
    sender.send(Message(body="other", properties={"kind": "other"}))
    sender.send(Message(body="once", properties={"kind": "wanted"}))
    expect(connection.create_receiver("outcomes", name="browser", options=Copy()).receive().body, "other")
    receiver = connection.create_receiver("outcomes", options=Selector("kind = 'wanted'"))
    expect(receiver.receive().body, "once")
    receiver.release(delivered=False)
    expect(receiver.receive().delivery_count, 0)
    receiver.reject()


def a_durable_subscription_outlasts_its_connection():
    first = connect()
    first.create_receiver("topic://news", name="sub", options=DurableSubscription())
    first.close()
    second = connect()
    second.create_sender("topic://news").send(Message(body="missed"))
    receiver = second.create_receiver("topic://news", name="sub", options=DurableSubscription())
    expect(take(receiver).body, "missed")
    receiver.close()
    second.close()


def main():
    a_wrong_password_is_refused()
    connection = connect()
    types_that_jms_lacks_arrive_unchanged(connection)
    java_and_python_read_each_other(connection)
    outcomes_selectors_and_browsing(connection)
    a_durable_subscription_outlasts_its_connection()
    connection.close()


main()
