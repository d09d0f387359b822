import { expect, test, vi } from "vitest";
import { EngineStopped } from "../../../engine/client";
import { EngineConnection, EngineCrashed } from "./connection";

/** An engine that answers only when the test tells it to. */
function slowEngine(retries = 0) {
  const posted = [];
  let receive, exit;
  const host = {
    post: (message) => posted.push(message),
    onMessage: (listener) => (receive = listener),
    onExit: (listener) => (exit = listener),
    restart: vi.fn(() => exit("stopped")),
  };
  return {
    connection: new EngineConnection(host, retries),
    host,
    posted,
    untilPosted: (count) => vi.waitFor(() => expect(posted).toHaveLength(count)),
    answer: (result) => receive({ id: posted.at(-1).id, type: "result", result }),
    crash: () => exit("crashed"),
  };
}

test("stopping a running request leaves the next one to a new engine", async () => {
  const { connection, host, untilPosted, answer } = slowEngine();
  const stop = new AbortController();
  const first = connection.request("library", {}, { stop: stop.signal });
  const second = connection.request("catalogue", {});
  await untilPosted(1);
  stop.abort();
  await expect(first).rejects.toBeInstanceOf(EngineStopped);
  await untilPosted(2);
  answer("second");
  expect(await second).toBe("second");
  expect(host.restart).toHaveBeenCalledOnce();
});

test("stopping a waiting request takes effect at once, and spares the running one", async () => {
  const { connection, host, posted, untilPosted, answer } = slowEngine();
  const stop = new AbortController();
  const first = connection.request("library", {});
  const second = connection.request("catalogue", {}, { stop: stop.signal });
  await untilPosted(1);
  stop.abort();
  await expect(second).rejects.toBeInstanceOf(EngineStopped);
  answer("first");
  expect(await first).toBe("first");
  expect(host.restart).not.toHaveBeenCalled();
  expect(posted).toHaveLength(1);
});

test("a crash is retried as often as allowed, then reported", async () => {
  const { connection, untilPosted, crash } = slowEngine(1);
  const request = connection.request("library", {});
  await untilPosted(1);
  crash();
  await untilPosted(2);
  crash();
  await expect(request).rejects.toBeInstanceOf(EngineCrashed);
});
