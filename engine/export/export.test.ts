import { describe, expect, test } from "vitest";
import { buildTable } from "./mail/format";
import { assets, engine, evidenceOf, RACE, SCRIPT } from "../service/testing";
import { exportName } from "./formats";
import { psqlTable, wrapSql } from "./text/layout";

const HOSTILE = '</title></text></pre><script>alert(1)</script>]]>&"\u0007\u202E Zürich 中\nBcc: x';
const [race, script] = [await evidenceOf(RACE), await evidenceOf(SCRIPT)];
const hostile = await evidenceOf(
  SCRIPT.replace(
    "A stale minimum",
    `${JSON.stringify(HOSTILE + "w".repeat(100))}\nabout: ${JSON.stringify(HOSTILE)}`,
  ).replace(
    "expect:",
    `  - sql: SELECT pg_drop_replication_slot('<img src=x onerror=alert(1)> 中 ${"y ".repeat(50)}')\nexpect:`,
  ),
);
const write = async (evidence, format, more = {}) =>
  (await engine.request("export", { ...evidence, format, ...more })).text;
const flowing = (text) => text.replace(/\s+/g, " ");

describe("mail", () => {
  test("its parts come in the list's order", async () => {
    expect(flowing(await write(script, "mail"))).toMatch(
      /^Subject: A stale minimum .*not of a real server.*max_slot_wal_keep_size = -1.* 1\. .*checkpointer LOG: invalidating obsolete.*wal_removed.*Cause:.*master: violated.*master\+min-lsn-under-lock: holds in this one schedule.*Not covered/,
    );
  });

  test("the steps say who is started, blocked and released", async () => {
    expect(flowing(await write(script, "mail"))).toMatch(
      /\d\. Arrange for session advancer to block before XLogSetReplicationSlotMinimumLSN\(\)\. In session advancer: SELECT pg_replication_slot_advance.*It blocks as arranged\. \d\. In session creator: .* \d\. Release session advancer\..* \d\. In session main: CHECKPOINT;/,
    );
  });

  test("a search's preemptions become blocks, and the cause cites the mail's own steps", async () => {
    const mail = await write(race, "mail");
    expect(flowing(mail)).toMatch(
      /Arrange for .* to block .*Release .*master: holds in every schedule/,
    );
    const count = mail.match(/^ ?\d+\. /gm).length;
    const cited = [...flowing(mail).matchAll(/\bstep (\d+)/g)].map(([, n]) => Number(n));
    expect(cited).not.toEqual([]);
    expect(Math.max(...cited)).toBeLessThanOrEqual(count);
  });

  test("a comparison says what the patch does instead, what ends differently, and at what cost", async () => {
    expect(flowing(await write(script, "mail"))).toMatch(
      /same steps on master\+min-lsn-under-lock, session creator waits for ReplicationSlotControlLock.*slot "s" master: invalid \(wal_removed\) \+min-lsn-under-lock: valid.*lock acquisitions \d+ \d+.*WAL segments retained/,
    );
  });

  test("a cluster's steps name their node and what crosses, and a dead node's slots are not judged", async () => {
    const { text } = assets.scenarios.find(({ name }) =>
      name.includes("invalidators-startup-first"),
    );
    const mail = flowing(await write(await evidenceOf(text), "mail"));
    expect(mail).toMatch(/\[standby -> primary: feedback, xmin .*\[primary -> standby: WAL up to/);
    expect(mail).toMatch(
      /In session c on standby: CHECKPOINT;.* sends SIGTERM to the startup process/,
    );
    expect(mail).toMatch(/log of standby:.*shutting down due to startup process failure/);
    expect(mail.split("the model changes as follows")[0]).not.toMatch(
      /SIGHUP|null|undefined|does not exist/,
    );
  });

  test("it opens with the result, and names a patch by subject and file", async () => {
    const opening = flowing(await write(script, "mail")).split("Settings")[0];
    expect(opening).toMatch(
      /Hi, The patch "Publish .*" \(min-lsn-under-lock.slotpatch\) avoids this fault of master, with the steps below: Slot "s" .* keeps \d WAL segments where master keeps 1\. This is one schedule/,
    );
  });

  test("a difference that breaks no invariant comes first", async () => {
    const text = `title: t
compare: ["17.5", "17.5+last-saved-restart-lsn"]
steps:
  - sql: SELECT pg_create_physical_replication_slot('p', true)
  - sql: CHECKPOINT
  - write_wal: 4
  - { hold: checkpointer, at: after CheckPointReplicationSlots }
  - { sql: CHECKPOINT, session: c }
  - sql: SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())
  - release: checkpointer`;
    expect(flowing(await write(await evidenceOf(text), "mail"))).toMatch(
      /Hi, In the schedule below, 17.5\+last-saved-restart-lsn keeps 5 WAL segments where 17.5 keeps 1\./,
    );
  });

  test("a fault that the other build leaves undecided is not passed off as fixed", async () => {
    const results = [
      script.results[0],
      { ...script.results[1], verdict: "incomplete", gaps: ["It stopped."] },
    ];
    expect(flowing(await write({ ...script, results }, "mail"))).toMatch(
      /Hi, There is no verdict on the patch .* master has this fault: Slot "s" .* there is no verdict on that\. It stopped\./,
    );
  });

  test("a model patch is shown as a diff, and the divergence is laid at its function", async () => {
    const mail = await write(script, "mail");
    expect(flowing(mail)).toContain(
      "last changed code to run before that is in ReplicationSlotsComputeRequiredLSN()",
    );
    expect(mail).toMatch(/^ +\+ +LWLockAcquire\(ReplicationSlotControlLock, LW_EXCLUSIVE\);$/m);
  });

  test("a link stays whole", async () => {
    const url = `https://www.postgresql.org/message-id/${"x".repeat(90)}`;
    const scenario = { ...script.scenario, text: `source: ${url}\n${script.scenario.text}` };
    expect(await write({ ...script, scenario }, "mail")).toContain(url);
  });

  test.each(["mail", "html", "svg", "perfetto"])(
    "%s names a build with no result",
    async (format) => {
      const text = await write({ ...script, results: script.results.slice(0, 1) }, format);
      expect(flowing(text)).toMatch(
        /no result for master\+min-lsn-under-lock|under-lock: no result/,
      );
    },
  );

  test.each([
    ["race", race],
    ["hostile", hostile],
  ])("%s: ASCII within 72 columns, but for log lines, code and long words", async (_, evidence) => {
    const lines = (await write(evidence, "mail")).split("\n");
    expect(lines.filter((line) => /[^ -~]| $|^Bcc/.test(line))).toEqual([]);
    expect(
      lines.filter(
        (line) =>
          line.length > 72 && !/ (LOG|DETAIL|HINT|ERROR|FATAL): |\S{40}|^ {4}[-+ ] /.test(line),
      ),
    ).toEqual([]);
  });
});

test.each(["mail", "html", "svg", "perfetto"])(
  "%s has all that qualifies a verdict",
  async (format) => {
    const [base, patched] = script.results;
    const provenance = patched.buildInfo.provenance.map((part) =>
      part.kind === "patch" ? { ...part, altersChecks: ["JudgeIt"] } : part,
    );
    const line = { patch: "p", file: "src/slot.c", kind: "added", text: "x" };
    const changedLines = ["ran", "never ran", "outside"].map((status, n) => ({
      ...line,
      line: 10 * (n + 1),
      status,
    }));
    const remarks = ["Somebody is left waiting."];
    const qualified = {
      ...patched,
      buildInfo: { ...patched.buildInfo, provenance },
      changedLines,
      remarks,
      scope: remarks,
    };
    const text = await write({ ...script, results: [base, qualified] }, format);
    const shown = flowing(format === "svg" ? text.replace(/<[^>]*>/g, " ") : text);
    for (const part of [
      "alters the checks in JudgeIt",
      "Ran: slot.c:10",
      "Never ran: slot.c:20",
      "translated code: slot.c:30",
      ...remarks,
    ])
      expect(shown).toContain(part);
  },
);

test("a table with long build names numbers them", () => {
  const builds = ["a".repeat(50), "b".repeat(50)];
  expect(buildTable(builds, [["waits", "1", "20"]]).map((line) => line.trim())).toEqual([
    `(1) ${builds[0]}`,
    `(2) ${builds[1]}`,
    "",
    "(1)  (2)",
    "waits  1    20",
  ]);
});

test("SQL is never broken inside quotes, and a comment cannot swallow its end", () => {
  expect(wrapSql("SELECT f('a  b -- c', -- why\n 2) /* x */", 16)).toEqual([
    "SELECT",
    "  f('a  b -- c',",
    "  2);",
  ]);
});

test("a table too wide for the page is shown unaligned, or else a record at a time", () => {
  expect(psqlTable(["a", "bb"], [["1", "2"]], 20)).toEqual([" a | bb", "---+----", " 1 | 2"]);
  const long = "1".repeat(15);
  expect(psqlTable(["a", "bb"], [[long, "2"]], 20)).toEqual(["a|bb", `${long}|2`]);
  expect(psqlTable(["a", "bb"], [[long, long]], 20).slice(1)).toEqual([
    `a  | ${long}`,
    `bb | ${long}`,
  ]);
});

test.each([
  ["Zürich's slot", "nocfbot-zurich-s-slot.txt"],
  ["../../v2-0001-fix.patch", "nocfbot-v2-0001-fix-patch.txt"],
  ["中", "nocfbot-slotlab.txt"],
  ["x".repeat(300), `nocfbot-${"x".repeat(61)}.txt`],
])("%j gets a name that is safe and that cfbot ignores", (title, name) =>
  expect(exportName(title, ".txt")).toBe(name),
);

test.each([["html"], ["svg", "timeline"], ["svg", "story"], ["svg", "locks"], ["svg", "wal"]])(
  "hostile text stays text in %s %s",
  async (format, view) => {
    const text = await write(hostile, format, { view });
    expect(text).not.toMatch(/<img|<script>alert|\]\]>|[^\P{Cc}\n\t]/u);
    expect(text.match(/<script/g) ?? []).toHaveLength(format === "html" ? 1 : 0);
  },
);

describe("perfetto", async () => {
  const { traceEvents } = JSON.parse(await write(script, "perfetto"));
  const slices = traceEvents.filter(({ ph }) => ph === "X");
  const onThread = ({ pid, tid }) =>
    slices.filter((slice) => slice.pid === pid && slice.tid === tid);

  test("each build has its lock holds, with their modes", () => {
    const exclusive = slices.filter(
      ({ name }) => name === "ReplicationSlotControlLock (exclusive)",
    );
    expect(new Set(exclusive.map(({ pid }) => pid)).size).toBe(2);
  });

  test("the slices of a thread nest", () => {
    for (const thread of traceEvents.filter(({ name }) => name === "thread_name")) {
      const open = [];
      for (const { ts, dur } of onThread(thread).sort((a, b) => a.ts - b.ts || b.dur - a.dur)) {
        while (open.at(-1) <= ts) open.pop();
        expect(ts + dur).toBeLessThanOrEqual(open.at(-1) ?? Infinity);
        open.push(ts + dur);
      }
    }
  });

  test("each flow starts and ends inside a slice, in that order", () => {
    const starts = traceEvents.filter(({ ph }) => ph === "s");
    expect(starts.map(({ cat }) => cat)).toContain("cause");
    for (const start of starts) {
      const end = traceEvents.find(({ ph, id }) => ph === "f" && id === start.id);
      expect(end.ts).toBeGreaterThan(start.ts);
      for (const point of [start, end])
        expect(onThread(point).some(({ ts, dur }) => ts <= point.ts && point.ts < ts + dur)).toBe(
          true,
        );
    }
  });
});
