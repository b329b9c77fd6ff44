"""Each official SDK sends an event, its repeat and another version of it. Start with ./run."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

import metronome
import openmeter
import orb
import stripe
from cloudevents.conversion import to_binary, to_structured
from cloudevents.http import CloudEvent
from corehttp.exceptions import HttpResponseError
from lago_python_client.client import Client as Lago
from lago_python_client.exceptions import LagoApiError
from lago_python_client.models import BatchEvent
from lago_python_client.models import Event as LagoEvent
from openmeter.models import Event as MeterEvent

ACCOUNT = "acc_4821"
METRIC = "api_requests"
TIME = "2026-08-24T10:14:03Z"
INSTANT = datetime(2026, 8, 24, 10, 14, 3, tzinfo=UTC)
SECONDS = int(INSTANT.timestamp())

stripe.enable_telemetry = False

Send = Callable[[str, int], object]


class Server:
    """`einmal serve` over new books."""

    def __init__(self, folder: Path) -> None:
        self.command = [os.environ["EINMAL"], "--books", str(folder / "books")]
        self.einmal("init")
        self.token: str = self.einmal("token", "create", "sdks")["token"]
        serve = [*self.command, "serve", "--listen", "127.0.0.1:0"]
        self.process = subprocess.Popen(serve, stdout=subprocess.PIPE, text=True)
        greeting = self.process.stdout.readline() if self.process.stdout else ""
        # Given no address, an SDK would turn to its vendor's service, so this must not be empty.
        (self.url,) = re.findall(r"http://127\.0\.0\.1:\d+", greeting)

    def einmal(self, *arguments: str) -> Any:
        return json.loads(subprocess.check_output([*self.command, "--json", *arguments]))

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()


def attributes(event_id: str) -> dict[str, Any]:
    return {"id": event_id, "source": "gateway", "type": METRIC, "subject": ACCOUNT}


def meter_event(event_id: str, quantity: int) -> MeterEvent:
    data = {"quantity": quantity}
    return MeterEvent(**attributes(event_id), specversion="1.0", time=INSTANT, data=data)


def lago_event(event_id: str, quantity: int) -> LagoEvent:
    return LagoEvent(
        transaction_id=event_id,
        external_subscription_id=ACCOUNT,
        code=METRIC,
        timestamp=SECONDS,
        properties={"quantity": quantity},
    )


def stripe_event(event_id: str, quantity: int, timestamp: int | str) -> Any:
    payload = {"stripe_customer_id": ACCOUNT, "value": str(quantity)}
    event = {"identifier": event_id, "event_name": METRIC, "payload": payload}
    return event | {"timestamp": timestamp}


class Sdks(unittest.TestCase):
    server: Server

    @classmethod
    def setUpClass(cls) -> None:
        cls.server = Server(Path(cls.enterClassContext(tempfile.TemporaryDirectory())))
        cls.addClassCleanup(cls.server.stop)

    def check(self, send: Send, on_conflict: type[Exception] | None) -> None:
        event_id = self.id().rsplit(".", 1)[-1]
        send(event_id, 5)
        send(event_id, 5)
        if on_conflict is None:
            send(event_id, 6)
        else:
            self.assertRaises(on_conflict, send, event_id, 6)

        (story,) = self.server.einmal("event", event_id)
        stored = [story["event"][key] for key in ("account", "metric", "quantity", "occurred_at")]
        self.assertEqual(stored, [ACCOUNT, METRIC, "5", TIME])
        self.assertEqual((story["repeat_count"], len(story["conflicts"])), (1, 1))
        self.assertIn(event_id, story["raw_payload"])
        self.assertNotIn(self.server.token, story["raw_payload"])

    def lago(self) -> Any:
        return Lago(api_key=self.server.token, api_url=self.server.url).events

    def test_lago(self) -> None:
        def send(event_id: str, quantity: int) -> None:
            echo = self.lago().create(lago_event(event_id, quantity))
            self.assertEqual(echo.transaction_id, event_id)

        self.check(send, LagoApiError)

    def test_lago_batch(self) -> None:
        create = self.lago().batch_create
        self.check(lambda *it: create(BatchEvent(events=[lago_event(*it)])), LagoApiError)

    def openmeter(self) -> Any:
        client = openmeter.Client(endpoint=self.server.url, token=self.server.token)
        return self.enterContext(client).events

    def test_openmeter(self) -> None:
        events = self.openmeter()
        self.check(lambda *it: events.ingest_event(meter_event(*it)), HttpResponseError)

    def test_openmeter_batch(self) -> None:
        events = self.openmeter()
        self.check(lambda *it: events.ingest_events([meter_event(*it)]), HttpResponseError)

    def check_cloudevents(self, encode: Callable[[CloudEvent], tuple[Any, bytes]]) -> None:
        def send(event_id: str, quantity: int) -> None:
            event = CloudEvent(attributes(event_id) | {"time": TIME}, {"quantity": quantity})
            headers, body = encode(event)
            headers["Authorization"] = f"Bearer {self.server.token}"
            urlopen(Request(f"{self.server.url}/api/v1/events", body, headers)).close()

        self.check(send, OSError)

    def test_cloudevents_binary(self) -> None:
        self.check_cloudevents(to_binary)

    def test_cloudevents_structured(self) -> None:
        self.check_cloudevents(to_structured)

    def stripe(self, key: str | None = None) -> stripe.StripeClient:
        addresses: Any = dict.fromkeys(("api", "meter_events", "connect", "files"), self.server.url)
        return stripe.StripeClient(key or self.server.token, base_addresses=addresses)

    def test_stripe_v1(self) -> None:
        def send(event_id: str, quantity: int) -> None:
            events = self.stripe().v1.billing.meter_events
            echo = events.create(stripe_event(event_id, quantity, SECONDS))
            self.assertEqual((echo.identifier, echo.timestamp), (event_id, SECONDS))

        self.check(send, stripe.InvalidRequestError)

    def test_stripe_v2(self) -> None:
        create = self.stripe().v2.billing.meter_events.create
        self.check(lambda *it: create(stripe_event(*it, TIME)), stripe.InvalidRequestError)

    def test_stripe_stream(self) -> None:
        session = self.stripe().v2.billing.meter_event_session.create()
        create = self.stripe(session.authentication_token).v2.billing.meter_event_stream.create
        self.check(
            lambda *it: create({"events": [stripe_event(*it, TIME)]}), stripe.InvalidRequestError
        )

    def test_stripe_with_a_wrong_key(self) -> None:
        create = self.stripe("wrong").v1.billing.meter_events.create
        self.assertRaises(stripe.AuthenticationError, create, stripe_event("a", 1, SECONDS))

    def test_orb(self) -> None:
        client = orb.Orb(api_key=self.server.token, base_url=f"{self.server.url}/v1")

        def send(event_id: str, quantity: int) -> None:
            event: Any = {
                "idempotency_key": event_id,
                "external_customer_id": ACCOUNT,
                "event_name": METRIC,
                "timestamp": INSTANT,
                "properties": {"quantity": quantity},
            }
            self.assertEqual(client.events.ingest(events=[event]).validation_failed, [])

        self.check(send, orb.BadRequestError)

    def test_metronome(self) -> None:
        client = metronome.Metronome(bearer_token=self.server.token, base_url=self.server.url)

        def send(event_id: str, quantity: int) -> None:
            event: Any = {
                "transaction_id": event_id,
                "customer_id": ACCOUNT,
                "event_type": METRIC,
                "timestamp": TIME,
                "properties": {"quantity": str(quantity)},
            }
            client.v1.usage.ingest(usage=[event])

        self.check(send, metronome.BadRequestError)

    def check_node(self, client: str, on_conflict: type[Exception] | None) -> None:
        def send(event_id: str, quantity: int) -> None:
            server = {"EINMAL_URL": self.server.url, "EINMAL_TOKEN": self.server.token}
            command = ["node", os.environ["SEND_JS"], client, event_id, str(quantity)]
            done = subprocess.run(command, env=os.environ | server, capture_output=True, text=True)
            if done.returncode != 0:
                raise ChildProcessError(done.stderr)

        self.check(send, on_conflict)

    def test_node_openmeter(self) -> None:
        self.check_node("openmeter", ChildProcessError)

    def test_node_lago(self) -> None:
        self.check_node("lago", ChildProcessError)

    def test_node_lago_batch(self) -> None:
        self.check_node("lago-batch", ChildProcessError)

    # This SDK throws on no status at all, so only the books show the conflict.
    def test_node_cloudevents_binary(self) -> None:
        self.check_node("cloudevents-binary", None)

    def test_node_cloudevents_structured(self) -> None:
        self.check_node("cloudevents-structured", None)


if __name__ == "__main__":
    unittest.main()
