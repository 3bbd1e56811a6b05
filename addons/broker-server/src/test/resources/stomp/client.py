"""Drives a broker with stomp.py. Arguments: the port and the STOMP version. Prints what it saw."""
import queue
import sys

import stomp

port, version = int(sys.argv[1]), sys.argv[2]
events = queue.Queue()


class Collector(stomp.ConnectionListener):
    def on_message(self, frame):
        events.put(frame)

    def on_error(self, frame):
        print("ERROR", frame.headers)


def settle(action, frame):
    if version == "1.2":
        action(frame.headers["ack"])
    elif version == "1.1":
        action(frame.headers["message-id"], frame.headers["subscription"])
    else:
        action(frame.headers["message-id"])


kind = {"1.0": stomp.Connection10, "1.1": stomp.Connection11, "1.2": stomp.Connection12}[version]
options = {} if version == "1.0" else {"heartbeats": (30000, 30000)}
connection = kind([("127.0.0.1", port)], auto_content_length=False, **options)
connection.set_listener("", Collector())
connection.connect(wait=True)

aborted = connection.begin()
connection.send("/queue/python", "never", transaction=aborted)
connection.abort(aborted)
committed = connection.begin()
connection.send("/queue/python", "h\u00e9llo \U0001F42B", headers={"url": "http://x/\U0001F42B"}, transaction=committed)
connection.commit(committed)

connection.subscribe("/queue/python", id="1", ack="client", headers={"selector": "url LIKE 'http://%'"})
frame = events.get(timeout=30)
print(ascii(frame.body), ascii(frame.headers["url"]))
settle(connection.ack, frame)

if version != "1.0":
    connection.send("/queue/python", "poison", headers={"url": "http://y"})
    settle(connection.nack, events.get(timeout=30))
connection.disconnect()
