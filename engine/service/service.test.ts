import { MessageChannel } from "node:worker_threads";
import { describe, expect, onTestFinished, test } from "vitest";
import { InputError } from "../core/diagnostics";
import { connectEngine, EngineStopped } from "./client";
import { serveEngine } from "./server";
import { assets, engine, RACE, SCRIPT } from "./testing";

const input = (text) => ({ scenario: { name: "s.yaml", text } });
const messagesOf = async (text, more = {}) =>
  (await engine.request("diagnose", { ...input(text), ...more })).diagnostics.map(
    ({ range, message }) => `${range.file}:${range.line}:${range.column}: ${message}`,
  );

describe("across a port", () => {
  function connect() {
    const { port1, port2 } = new MessageChannel();
    const adapt = (port) => ({
      post: (message) => port.postMessage(message),
      listen: (receive) => port.on("message", receive),
    });
    serveEngine(adapt(port1), assets);
    onTestFinished(() => port1.close());
    return { client: connectEngine(adapt(port2)), raw: port2 };
  }

  test("a search reports progress, then its result", async () => {
    const updates = [];
    const result = await connect().client.request("explore", input(RACE), (update) =>
      updates.push(update),
    );
    expect(result.verdict).toBe("violated");
    expect(updates.map(({ build }) => build)).toContain("master~reserve-wal-lock");
  });

  test("what a progress report has found can be traced, and fails again as a script", async () => {
    const updates = [];
    await engine.request("explore", input(RACE), (update) => updates.push(update));
    const { found } = updates.find((update) => update.found);
    const traced = await engine.request("traceFound", { ...input(RACE), ...found });
    const again = await engine.request("run", input(traced.counterexample));
    for (const { violations } of [traced, again])
      expect(violations[0].invariant).toBe(found.invariant);
  });

  test("bad input keeps its position, and bad messages leave the engine serving", async () => {
    const { client, raw } = connect();
    for (const junk of [null, 7, { id: "x" }]) raw.postMessage(junk);
    await expect(client.request("constructor", {})).rejects.toThrow(
      'unknown request "constructor"',
    );
    await expect(client.request("run", { scenario: 1 })).rejects.toThrow("malformed request");
    const error = await client
      .request("run", input("title: x\nstepz: []"))
      .catch((caught) => caught);
    expect(error).toBeInstanceOf(InputError);
    expect(error.diagnostics).toContainEqual(
      expect.objectContaining({ range: expect.objectContaining({ line: 2 }) }),
    );
  });

  test("closing ends what is pending and what comes later", async () => {
    const { client } = connect();
    const pending = client.request("catalogue", {});
    client.close();
    await expect(pending).rejects.toBeInstanceOf(EngineStopped);
    await expect(client.request("catalogue", {})).rejects.toBeInstanceOf(EngineStopped);
  });
});

test("a violation's step names the line that judged it, past the step's access", async () => {
  const { violations, trace } = await engine.request("run", input(SCRIPT));
  const { brokeAt } = trace.steps[violations[0].step];
  const { files } = await engine.request("source", { build: "master" });
  const { text } = files.find(({ name }) => name === brokeAt.file);
  expect(text.split("\n")[brokeAt.line - 1]).toContain("s.data.invalidated = cause");
});

describe("diagnose", () => {
  const holding = (point) => `title: x\nsteps:\n  - hold: checkpointer\n    at: ${point}\n`;

  test("a good scenario gives its summary", async () => {
    expect(await engine.request("diagnose", input(SCRIPT))).toMatchObject({
      diagnostics: [],
      summary: {
        races: false,
        expect: { master: ["invalidation-justified"], "master+min-lsn-under-lock": [] },
      },
    });
  });

  test("an unknown hold point, invariant or patch has its place and the nearest name", async () => {
    expect(await messagesOf(holding("after KeepLogSegs"))).toEqual([
      's.yaml:4:15: unknown hold point "KeepLogSegs"; the nearest is "KeepLogSeg"',
    ]);
    expect(await messagesOf(SCRIPT.replace("-justified", "-justifed"))).toEqual([
      expect.stringContaining('the nearest is "invalidation-justified"'),
    ]);
    expect(await messagesOf(SCRIPT.replace("min-lsn", "min-lns"))).toEqual([
      expect.stringMatching(/^s.yaml:2:26: unknown patch .* "min-lsn-under-lock"$/),
    ]);
  });

  test("a point that only a patch has is good, and never reached", async () => {
    const text = holding("replication-slot-save-error");
    expect(await messagesOf(text)).toEqual([]);
    expect(await engine.request("run", input(text))).toMatchObject({
      verdict: "incomplete",
      holds: [{ outcome: "never reached" }],
    });
  });

  test("a patch file that did not come along is asked for, and does not stop the other builds", async () => {
    const text = SCRIPT.replaceAll("+min-lsn-under-lock", "+./mine.slotpatch");
    expect((await engine.request("diagnose", input(text))).missingPatchFiles).toEqual([
      "./mine.slotpatch",
    ]);
    expect((await engine.request("run", input(text))).verdict).toBe("violated");
  });
});

test("an edit becomes a patch that reopens, and errors point at the text that was edited", async () => {
  const { files, functions } = await engine.request("source", { build: "master" });
  const { file, line } = functions.find(({ name }) => name === "XLogGetReplicationSlotMinimumLSN");
  const lines = files.find(({ name }) => name === file).text.split("\n");
  const edited = { name: file, text: lines.toSpliced(line, 0, "  Nowhere();").join("\n") };

  const made = await engine.request("makePatch", {
    build: "master",
    files: [edited],
    title: "Mine",
  });
  expect(made.declarations).toEqual(["XLogGetReplicationSlotMinimumLSN"]);
  expect(made.diagnostics).toMatchObject([{ range: { file, line: line + 1, column: 3 } }]);

  const patch = { name: "mine.slotpatch", text: made.text };
  const opened = await engine.request("openPatch", { file: patch });
  expect(opened.info).toMatchObject({ name: "mine", title: "Mine", editBase: "master" });
  expect(opened.files).toContainEqual(edited);
  const at = made.text.split("\n").indexOf("  Nowhere();") + 1;
  expect(await messagesOf(RACE, { build: "17.10+mine", patchFiles: [patch] })).toEqual([
    expect.stringMatching(`^mine.slotpatch:${at}:3: .*Nowhere`),
  ]);
});

test("the editor is offered the model's hold points and the library's patches", async () => {
  const labels = async (text, line, column) =>
    (await engine.request("complete", { ...input(text), line, column })).map(({ label }) => label);
  expect(await labels("steps:\n  - hold: checkpointer\n    at: Keep", 3, 13)).toContain(
    "KeepLogSeg",
  );
  expect(await labels("compare: [master+]", 1, 18)).toContain("min-lsn-under-lock");
  const hover = await engine.request("hover", { ...input(SCRIPT), line: 11, column: 35 });
  expect(hover.markdown).toContain("xlog.c");
});
