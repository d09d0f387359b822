import { describe, expect, it } from "vitest";
import { catalog, errorsOf, textAt } from "../testing";
import { complete, hover } from "./services";
import { TEMPLATES } from "./templates";

const terms = (...names) => names.map((name) => ({ name, documentation: `About ${name}.` }));
const vocabulary = {
  catalog,
  bases: terms("master", "17.10"),
  patches: terms("min-lsn-under-lock"),
  changes: terms("reserve-wal-lock"),
  functions: terms("KeepLogSeg"),
  injectionPoints: terms("before-save"),
  invariants: terms("wal-retained"),
  costs: terms("fsyncs"),
};

/** `§` is the cursor. */
function at(service, marked) {
  const lines = marked.slice(0, marked.indexOf("§")).split("\n");
  const text = marked.replace("§", "");
  return {
    text,
    found: service(text, { line: lines.length, column: lines.at(-1).length + 1 }, vocabulary),
  };
}

const NAMED = `nodes:
  primary: {}
  standby: { follows: primary }
steps:
  - session: creator
    sql: SELECT pg_create_logical_replication_slot('feed', 'test_decoding')
  - connect: reader
    slot: feed
`;

describe("completion", () => {
  it.each([
    ["§", "steps", "hold"],
    ["title: x\nco§\nsteps: []", "compare", "title"],
    ["steps:\n  - §", "hold", "at"],
    ["steps:\n  - §", "CHECKPOINT", "at"],
    ["steps:\n  - ho§\n  - sql: CHECKPOINT", "hold", "title"],
    ["steps:\n  - hold: c\n    §\n  - crash: primary", "at", "hold"],
    ["steps:\n  - hold: c\n    ca§\n    at: F", "caller", "sql"],
    ["steps:\n  - node: primary\n    §", "sql", "node"],
    ["steps:\n  - race:\n      a:\n        - §", "write_wal", "hold"],
    ["steps:\n  - race:\n      a: [CHECKPOINT]\n    faults: { §", "crash", "race"],
    ["nodes:\n  primary:\n    max_§", "max_slot_wal_keep_size", "steps"],
    ["nodes:\n  primary: { wal_level: § }", "replica", "on"],
    ["steps:\n  - set: { hot_standby: on, §}", "wal_level", "hot_standby"],
    ["compare: [§", "17.10", "min-lsn-under-lock"],
    ["compare: [master, master+§]", "min-lsn-under-lock", "master"],
    ['compare: ["master~res§"]', "reserve-wal-lock", "master"],
    ["expect:\n  §", "master", "holds"],
    ["expect: { master: § }", "wal-retained", "master"],
    [`${NAMED}  - session: §`, "creator", "feed"],
    [`${NAMED}  - node: §`, "standby", "creator"],
    [`${NAMED}  - hold: §`, "creator", "feed"],
    [`${NAMED}  - release: §`, "checkpointer", "feed"],
    [`${NAMED}  - ack: §`, "reader", "creator"],
    [`${NAMED}  - crash: §`, "standby", "creator"],
    [`${NAMED}  - fail_saves: §`, "feed", "creator"],
    [`${NAMED}  - hold: creator\n    at: §`, "before-save", "creator"],
    [`${NAMED}  - hold: creator\n    at: [KeepLogSeg, after §`, "KeepLogSeg", "before-save"],
    [`${NAMED}  - check:\n      §`, "slots", "hold"],
    [`${NAMED}  - check:\n      slots:\n        §`, "feed", "rows"],
    [`${NAMED}  - check:\n      slots:\n        feed: { §`, "wal_status", "feed"],
    [`${NAMED}  - check: { costs: { §} }`, "fsyncs", "feed"],
    [`${NAMED}  - sql: SELECT pg_§`, "pg_switch_wal", "CHECKPOINT"],
    [`${NAMED}  - SELECT pg_drop_replication_slot('§`, "feed", "pg_switch_wal"],
    [
      `${NAMED}  - sql: SELECT pg_create_logical_replication_slot('a', '§')`,
      "test_decoding",
      "feed",
    ],
    [
      `${NAMED}  - sql: SELECT pg_create_logical_replication_slot('a', 'b', §`,
      "failover",
      "plugin",
    ],
    [`${NAMED}  - sql: SELECT * FROM §`, "pg_replication_slots", "WHERE"],
    [`${NAMED}  - sql: SELECT § FROM pg_replication_slots`, "restart_lsn", "backend_type"],
    [
      `${NAMED}  - sql: |\n      BEGIN;\n      SELECT * FROM pg_replication_slots\n      WHERE slot_name = '§`,
      "feed",
      "BEGIN",
    ],
    [`${NAMED}  - sql: ALTER SYSTEM SET §`, "wal_level", "pg_switch_wal"],
  ])("in %j offers %s, not %s", (marked, offered, withheld) => {
    const labels = at(complete, marked).found.map(({ label }) => label);
    expect(labels).toContain(offered);
    expect(labels).not.toContain(withheld);
  });

  it("offers nothing in comments and titles", () => {
    expect(at(complete, "steps:\n  # a §\n  - CHECKPOINT").found).toEqual([]);
    expect(at(complete, "title: A §").found).toEqual([]);
  });

  it("replaces only the last part of a build's name", () => {
    const { text, found } = at(complete, "compare: [master+min-l§]");
    expect(textAt(text, found[0].range)).toBe("min-l");
  });

  it("adds a colon or brackets only where there are none", () => {
    const inserted = (marked, name) =>
      at(complete, marked).found.find(({ label }) => label === name).insertText;
    expect(inserted("ti§", "title")).toBe("title: ");
    expect(inserted("ti§: x", "title")).toBe("title");
    expect(inserted("steps:\n- SELECT pg_sw§", "pg_switch_wal")).toBe("pg_switch_wal()");
    expect(inserted("steps:\n- SELECT pg_sw§()", "pg_switch_wal")).toBe("pg_switch_wal");
  });
});

describe("hover", () => {
  it.each([
    ["steps:\n  - ho§ld: c\n    at: KeepLogSeg", "hold", "Stops a process"],
    ["steps:\n  - hold: c\n    at: after Keep§LogSeg", "KeepLogSeg", "About KeepLogSeg"],
    ["nodes:\n  primary: { WAL_§LEVEL: replica }", "WAL_LEVEL", "Needs a restart"],
    ["compare: [master+min-l§sn-under-lock]", "min-lsn-under-lock", "About min-lsn"],
    ["compare: [17.§10]", "17.10", "About 17.10"],
    ["steps:\n  - select PG_CATALOG.PG_PRO§MOTE()", "PG_PROMOTE", "wait boolean = true"],
    [
      "steps:\n  - SELECT pg_create_logical_replication_slot('a', 'b', fail§over => true)",
      "failover",
      "false by default",
    ],
    [`${NAMED}  - hold: rea§der`, "reader", "walsender"],
  ])("in %j explains %s", (marked, word, words) => {
    const { text, found } = at(hover, marked);
    expect(textAt(text, found.range)).toBe(word);
    expect(found.markdown).toContain(words);
  });

  it("has nothing to say about free text", () => {
    expect(at(hover, "title: ho§ld").found).toBeNull();
  });
});

it.each(TEMPLATES)("the template $name is a valid scenario", async ({ text }) => {
  expect(await errorsOf(text)).toEqual([]);
});
