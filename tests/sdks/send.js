// Sends one event with a Node SDK: send.js CLIENT ID QUANTITY. Exits with 1 if the SDK throws.
import { OpenMeter } from "@openmeter/sdk";
import { CloudEvent, emitterFor, httpTransport, Mode } from "cloudevents";
import { Client as Lago } from "lago-javascript-client";

const [client, id, quantity] = process.argv.slice(2);
const { EINMAL_URL: url, EINMAL_TOKEN: token } = process.env;
if (!url?.startsWith("http://127.0.0.1:")) {
  throw new Error("EINMAL_URL must name a server on loopback");
}

const time = "2026-08-24T10:14:03Z";
const data = { quantity: Number(quantity) };
const event = { id, source: "gateway", type: "api_requests", subject: "acc_4821", data };
const lagoEvent = {
  transaction_id: id,
  external_subscription_id: "acc_4821",
  code: "api_requests",
  timestamp: Date.parse(time) / 1000,
  properties: data,
};

const lago = () => Lago(token, { baseUrl: `${url}/api/v1` }).events;

function emit(mode) {
  const send = emitterFor(httpTransport(`${url}/api/v1/events`), { mode });
  const headers = { authorization: `Bearer ${token}` };
  return send(new CloudEvent({ ...event, time }), { headers });
}

const clients = {
  openmeter: () => {
    const meter = new OpenMeter({ baseUrl: url, apiKey: token });
    return meter.events.ingest({ ...event, time: new Date(time) });
  },
  lago: () => lago().createEvent({ event: lagoEvent }),
  "lago-batch": () => lago().createBatchEvents({ events: [lagoEvent] }),
  "cloudevents-binary": () => emit(Mode.BINARY),
  "cloudevents-structured": () => emit(Mode.STRUCTURED),
};

await clients[client]();
