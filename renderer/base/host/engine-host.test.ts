import { expect, test, vi } from "vitest";
import { superviseEngine } from "./engine-host";

function supervised() {
  const started: { receive(message: unknown): void; died(): void; post: unknown; end: unknown }[] =
    [];
  const host = superviseEngine((receive, died) => {
    const engine = { receive, died, post: vi.fn(), end: vi.fn() };
    started.push(engine);
    return engine;
  });
  const heard: unknown[] = [];
  host.onMessage((message) => heard.push(message));
  host.onExit((reason) => heard.push(reason));
  return { host, started, heard };
}

test("Stop ends the engine, readies another, and drops the old one's last words", () => {
  const { host, started, heard } = supervised();
  host.post("search");
  started[0].receive("progress");
  host.restart();
  started[0].receive("late");
  started[0].died();
  expect(heard).toEqual(["progress", "stopped"]);
  expect(started[0].end).toHaveBeenCalledOnce();
  expect(started).toHaveLength(2);
});

test("after a crash, the next request starts the next engine", () => {
  const { host, started, heard } = supervised();
  host.post("first");
  started[0].died();
  expect(heard).toEqual(["crashed"]);
  expect(started).toHaveLength(1);
  host.post("second");
  expect(started[1].post).toHaveBeenCalledExactlyOnceWith("second");
});
