-- For wrk: posts new events with random ids. Arguments: the token, and events per request.

local headers, size
local metrics = { "api_requests", "storage_gb", "messages" }
local template = '{"event_id":"%08x-%04x-%04x-%04x-%012x","account_id":"c%d","metric":"%s",'
  .. '"quantity":%d,"occurred_at":"2026-08-%02dT%02d:%02d:%02d.%03dZ","source":"http"}'
local random = math.random

function init(args)
  headers = { ["Authorization"] = "Bearer " .. args[1], ["Content-Type"] = "application/json" }
  size = tonumber(args[2])
  math.randomseed(size)
end

local function event()
  return template:format(
    random(0, 2 ^ 32 - 1), random(0, 65535), random(0, 65535), random(0, 65535), random(0, 2 ^ 48 - 1),
    random(0, 4999), metrics[random(3)], random(500),
    random(30), random(0, 23), random(0, 59), random(0, 59), random(0, 999)
  )
end

function request()
  local events = {}
  for n = 1, size do
    events[n] = event()
  end
  local body = size == 1 and events[1] or "[" .. table.concat(events, ",") .. "]"
  return wrk.format("POST", "/v1/events", headers, body)
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"requests":%d,"microseconds":%d,"failed":%d,"median":%d,"slowest":%d}',
    summary.requests, summary.duration,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    latency:percentile(50), latency.max
  ))
end
