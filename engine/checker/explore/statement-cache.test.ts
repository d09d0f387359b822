// The steps after a race must do the same when their effects are repeated as when they are run.
import { expect, test } from "vitest";
import { prepare } from "../../scenario/prepare";
import { assets } from "../../service/testing";
import { compileProgram } from "../compiler/compile";
import { Script } from "../run/script";
import { RandomWalker } from "./random-walk";
import { Space } from "./space";
import { StatementCache } from "./statement-cache";

const RUNS = Number(process.env.SLOTLAB_PROPERTY_RUNS ?? 1);

/** The whole state at the script's end, and the words that it depends on. */
function outcomeOf(m, settle) {
  const [mark, high, low] = [m.mark(), m.high, m.low];
  const move = (process, choice) => m.step(process, choice);
  m.stopsOf = null;
  m.runAlone(() => new Script(m, { move, operation() {}, settle }).advance());
  const outcome = { state: m.state.join(), reads: m.uses.reads.toSorted().join() };
  m.restore(mark, high, low);
  return outcome;
}

const CREATE = "SELECT pg_create_logical_replication_slot('s', 'test_decoding', failover => true)";
const ADVANCE = "SELECT pg_replication_slot_advance('s', pg_current_wal_lsn())";
const DECODE = "SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)";
const SYNC = "SELECT pg_sync_replication_slots()";
const onStandby = (sql) => ({ node: "standby", sql });

test.each([
  [
    "faults and a restart",
    {
      steps: [
        CREATE,
        "INSERT INTO t VALUES (1)",
        { write_wal: 2 },
        { race: { a: [ADVANCE], c: ["CHECKPOINT"] }, faults: { save: 1, crash: 1 } },
        ...["VACUUM pg_class", { write_wal: 2 }, "CHECKPOINT", { restart: "primary" }, DECODE],
      ],
    },
  ],
  [
    "a hold and a promotion",
    {
      nodes: { primary: {}, standby: { follows: "primary" } },
      steps: [
        CREATE,
        onStandby(SYNC),
        { write_wal: 2 },
        "SELECT pg_log_standby_snapshot()",
        { race: { a: [ADVANCE], b: [onStandby(SYNC)], c: ["CHECKPOINT"] } },
        { hold: "checkpointer", at: "KeepLogSeg" },
        { session: "c", sql: "CHECKPOINT" },
        "INSERT INTO t VALUES (1)",
        { release: "checkpointer" },
        ...["SELECT pg_promote()", DECODE].map(onStandby),
      ],
    },
  ],
])("the model of PostgreSQL, with %s", async (_, scenario) => {
  const file = { name: "race.yaml", text: JSON.stringify(scenario) };
  const { build, program } = await prepare({ scenario: file, build: "master" }, assets);
  const space = new Space(compileProgram(build, program, "search"), program, null, false);
  const { m } = space;
  const [walker, cache] = [new RandomWalker(space, RUNS), new StatementCache(m)];
  const states = new Set();
  let [asked, ran] = [0, 0];
  const throughCache = (run) => {
    asked++;
    cache.run(() => (ran++, run(), []));
  };
  for (let walk = 0; walk < 40 * RUNS; walk++) {
    walker.walk(Infinity);
    space.back();
    const outcome = outcomeOf(m, undefined);
    expect(outcomeOf(m, throughCache)).toEqual(outcome);
    states.add(outcome.state);
  }
  expect(states.size).toBeGreaterThan(3);
  expect(ran).toBeLessThan(asked / 2);
});
