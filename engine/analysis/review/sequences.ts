// Longer scripts, drawn from the operations. They cost little, and reach states that no pair does.
import { seededRandom } from "../../checker/explore/random-walk";
import type { WrittenStep } from "../../scenario";
import { onStandby, shortLivedTable, SNAPSHOT, VACUUM } from "../hunt/fixtures";
import type { Operation } from "../hunt/operations";

type Row = [name: string, title: string, steps: (fresh: string) => WrittenStep[]];

const inMain = (...statements: string[]): WrittenStep[] =>
  statements.map((sql) => ({ sql, session: "main" }));

const ANYWHERE: Row[] = [
  ["insert", "insert a row", () => inMain("INSERT INTO t VALUES (5)", SNAPSHOT)],
  ["write", "write WAL", () => [{ write_wal: 1 }, ...inMain(SNAPSHOT)]],
  [
    "alter",
    "change the catalog",
    (fresh) => inMain(...shortLivedTable(`${fresh}_table`), SNAPSHOT),
  ],
  [
    "begin",
    "begin a transaction",
    () => [{ session: "long", sql: ["BEGIN", "INSERT INTO t VALUES (6)"] }, ...inMain(SNAPSHOT)],
  ],
  ["end", "commit", () => [{ session: "long", sql: "COMMIT" }, ...inMain(SNAPSHOT)]],
  ["clean", "vacuum", () => inMain(VACUUM)],
  ["save", "checkpoint", () => ["CHECKPOINT"]],
  ["kill", "crash", () => [{ crash: "primary" }]],
  ["bounce", "restart", () => [{ restart: "primary" }]],
];

const ON_STANDBY: Row[] = [
  ["save_standby", "checkpoint on both", () => ["CHECKPOINT", onStandby("CHECKPOINT")]],
  ["kill_standby", "crash the standby", () => [{ crash: "standby" }]],
  ["bounce_standby", "restart the standby", () => [{ restart: "standby" }]],
];

function movesOn(cluster: Operation["cluster"], rows: Row[]): Operation[] {
  return rows.map(([name, title, steps]) => ({
    name,
    title,
    cluster,
    rank: "solo",
    needs: [],
    steps,
  }));
}

/** What goes on around the slots. */
export const MOVES = [
  ...movesOn("alone", ANYWHERE),
  ...movesOn("pair", [...ANYWHERE, ...ON_STANDBY]),
];

const OPERATIONS_IN_ONE = 4;
/** These change the whole cluster, so that little else would work beside them. */
const OVERBEARING = ["one_entry", "replica", "stairs", "no_upstream_slot"];

/** The `index`th sequence. It has one of `aimed`, and the rest come from `all`. */
export function sequence(index: number, aimed: Operation[], all: Operation[]): Operation[] {
  const random = seededRandom(index + 1);
  const pick = <T>(items: T[]): T => items[random(items.length)];
  const main = pick(aimed);
  const others = all.filter(
    ({ cluster, needs }) =>
      cluster === main.cluster && !needs.some((need) => OVERBEARING.includes(need)),
  );
  const kin = others.filter(({ needs }) => needs.some((need) => main.needs.includes(need)));
  const moves = MOVES.filter(({ cluster }) => cluster === main.cluster);
  const sources = [[main], kin, kin, others].filter((source) => source.length > 0);
  const operations = Array.from({ length: OPERATIONS_IN_ONE - 1 }, () => pick(pick(sources)));
  operations.splice(random(OPERATIONS_IN_ONE), 0, main);
  return operations.flatMap((operation) => [
    operation,
    ...Array.from({ length: random(3) }, () => pick(moves)),
  ]);
}
