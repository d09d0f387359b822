// NAME.real.json is what real releases did with NAME.yaml. NAME.verdicts.json has, per build,
// "holds" or the invariants of which at least one must be broken.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { plain, slotEventIn } from "../../replay/facts";
import { decodedValues } from "../../scenario/check/judge";
import { judge } from "./testing";

const read = (file) => readFileSync(join(__dirname, file), "utf8");

function recorded(suffix) {
  return readdirSync(__dirname)
    .filter((file) => file.endsWith(suffix))
    .flatMap((file) =>
      Object.entries(JSON.parse(read(file))).map(([build, wanted]) => [
        file.slice(0, -suffix.length),
        build,
        wanted,
      ]),
    );
}

const COLUMNS = [
  "active",
  "temporary",
  "synced",
  "wal_status",
  "invalidation_reason",
  "wal_present",
];

/** The part of a run that the recordings hold. */
function outcomeOf({ nodes, results, log }) {
  const slots = Object.entries(nodes).flatMap(([node, view]) =>
    view.slots
      // A standby's own physical slot is not recorded.
      .filter((slot) => !(slot.slot_name in nodes))
      .map((slot) => [
        `${node}/${slot.slot_name}`,
        COLUMNS.map((column) => `${column}=${slot[column] ?? "none"}`).join(" "),
      ]),
  );
  const lines = log.flatMap(({ node, process, level, message }) => {
    const event = slotEventIn(message);
    return event ? [`${node}/${process} ${level}: ${plain(event)}`] : [];
  });
  return {
    nodes: Object.fromEntries(Object.entries(nodes).map(([name, view]) => [name, view.state])),
    slots: Object.fromEntries(slots),
    errors: results
      .flatMap(({ node, session, error }) =>
        error ? [`${node}/${session}: ${plain(error.message)}`] : [],
      )
      .sort(),
    finished: results.map(({ node, session }) => `${node}/${session}`).sort(),
    decoded: results
      .filter(({ sql, error }) => sql.includes("_changes(") && !error)
      .map(decodedValues),
    log: [...new Set(lines)].sort(),
  };
}

const run = (name, build) => judge(read(`${name}.yaml`), build);

describe("the model does what real servers did", () => {
  it.each(recorded(".real.json"))("%s on %s", async (name, build, wanted) => {
    const { finished, ...outcome } = outcomeOf(await run(name, build));
    expect("finished" in wanted ? { ...outcome, finished } : outcome).toEqual(wanted);
  });
});

describe("the model gives the reasoned verdict", () => {
  it.each(recorded(".verdicts.json"))("%s on %s", async (name, build, wanted) => {
    const { verdict, violations } = await run(name, build);
    if (wanted === "holds")
      expect({ verdict, violations }).toEqual({ verdict: "holds", violations: [] });
    else
      expect(violations).toContainEqual(
        expect.objectContaining({ invariant: expect.toBeOneOf(wanted) }),
      );
  });
});
