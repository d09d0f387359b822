// A violation as an assertion: harm that a server shows in the failing run, and in no correct one.
import { parseLsn, segmentOf } from "../../core/lsn";
import type { SlotView, StatementResult, Violation } from "../../core/result";
import { PG_CTL } from "../../scenario/bind/process-table";
import { decodedValues } from "../../scenario/check/judge";
import { hasWal, isDecoded, segmentIn, stuckSessions, succeeds } from "./checks";
import { call, nodeVariable, perlString, regex, slotValue } from "./perl";
import { outputOf, statementsOf, type Assertion, type Plan } from "./plan";
import { isDecoding, resultOf, slotOf, statusOf, type Moment } from "./timeline";

/** A violation with its place in the test. */
interface Case extends Violation {
  plan: Plan;
  node: string;
  /** Empty if its message names none. */
  slot: string;
  /** The first stage after it. */
  from: number;
  /** The name of an assertion, as Perl. */
  label: (text: string) => string;
}

type Probe = (found: Case) => Assertion | null;

/** A query of the slots would wait for a held process that has this lock. */
function isReadable({ processes }: Moment, node: string): boolean {
  return !processes.some(({ holds }) =>
    holds.some(
      (use) =>
        use.node === node && use.lock === "ReplicationSlotControlLock" && use.mode === "exclusive",
    ),
  );
}

function canLook({ plan, node }: Case, stage: number): boolean {
  return plan.stages[stage].moments.every(
    (moment) => moment.nodes[node].state !== "down" && isReadable(moment, node),
  );
}

/** The first stage from the violation on at which only the failing run shows the harm. */
function firstShowing(found: Case, shows: (moment: Moment, run: number) => unknown): number {
  return found.plan.stages.findIndex(
    ({ moments }, stage) =>
      stage >= found.from &&
      canLook(found, stage) &&
      moments.every((moment, run) => Boolean(shows(moment, run)) === (run === 0)),
  );
}

/** `sql` gives an expression for SQL that is true of a slot that is harmed. */
function ofSlot(
  harmed: (slot: SlotView) => unknown,
  sql: (node: string) => string,
  what: string,
): Probe {
  return (found) => {
    const { node, slot, label } = found;
    const stage = firstShowing(found, (moment) => {
      const view = slotOf(moment, node, slot);
      return view && harmed(view);
    });
    const args = [slotValue(node, slot, sql(node)), "'t'", label(`slot "${slot}" ${what}`)];
    return stage < 0 ? null : { stage, lines: [call("isnt", args)] };
  };
}

const lacksWal = ofSlot(
  (slot) => slot.invalidation_reason === null && slot.wal_present === false,
  (node) => `'invalidation_reason IS NULL AND NOT '\n\t  . ${hasWal(node)}`,
  "has its WAL if it is valid",
);

const isInvalid = ofSlot(
  (slot) => slot.invalidation_reason !== null,
  () => "'invalidation_reason IS NOT NULL'",
  "is not invalidated",
);

const isOwned = ofSlot(
  (slot) => slot.active,
  () => "'active'",
  "is released",
);

const isUsedInvalid = ofSlot(
  (slot) => slot.active && slot.invalidation_reason !== null,
  () => "'active AND invalidation_reason IS NOT NULL'",
  "is not used while it is invalid",
);

const isValidCopy: Probe = (found) =>
  found.message.includes("copy of")
    ? ofSlot(
        (slot) => slot.invalidation_reason === null && !slot.temporary,
        () => "'invalidation_reason IS NULL AND NOT temporary'",
        "is no valid copy of an invalid slot",
      )(found)
    : null;

const isSyncReady = ofSlot(
  (slot) => !slot.temporary && slot.invalidation_reason === null,
  () => "'NOT temporary AND invalidation_reason IS NULL'",
  "is not ready for use",
);

/** Compares a column with its value just before the violation. */
function ofChange(
  column: string,
  harmed: (before: SlotView, after: SlotView) => boolean,
  isRight: (before: string, now: (sql: string) => string) => string,
  what: string,
): Probe {
  return (found) => {
    const { plan, node, slot, from, label } = found;
    const earlier = plan.stages.findLastIndex((_, stage) => stage < from && canLook(found, stage));
    const stage = firstShowing(found, (moment, run) => {
      const before = earlier >= 0 && slotOf(plan.stages[earlier].moments[run], node, slot);
      const after = slotOf(moment, node, slot);
      return before && after && harmed(before, after);
    });
    if (stage < 0) return null;
    const now = (sql: string): string => slotValue(node, slot, sql);
    const old = `$old_${column}`;
    return {
      stage,
      note: { stage: earlier, line: `my ${old} = ${now(`'${column}'`)};` },
      lines: [call("ok", [isRight(old, now), label(`slot "${slot}" ${what}`)])],
    };
  };
}

const revives = ofChange(
  "invalidation_reason",
  (before, after) => before.invalidation_reason !== null && after.invalidation_reason === null,
  (old, now) => `${old} eq ''\n\t  || ${now("'invalidation_reason IS NULL'")} ne 't'`,
  "stays invalid once it was",
);

const movesBack = ["restart_lsn", "confirmed_flush_lsn", "catalog_xmin"].map((column) => {
  const type = column.endsWith("lsn") ? "pg_lsn" : "text::bigint";
  const at = (slot: SlotView): number =>
    Number(parseLsn(String(slot[column])) ?? slot[column] ?? NaN);
  return ofChange(
    column,
    (before, after) => at(after) < at(before),
    (old, now) => `${now(`"${column}::${type} < nullif('${old}', '')::${type}"`)} ne 't'`,
    `keeps its ${column}`,
  );
});

const keepsWal: Probe = (found) => {
  const { plan, node, slot, message, label } = found;
  const segment = segmentOf(/\b[0-9A-F]+\/[0-9A-F]+\b/.exec(message)?.[0] ?? null);
  if (!message.includes("keeps WAL")) return null;
  const stage = firstShowing(found, ({ nodes }) => nodes[node].oldest_segment <= segment);
  const args = [`oldest_segment(${nodeVariable(node)})`, "'>'", segmentIn(plan, segment)];
  const name = label(`the WAL that slot "${slot}" let go of is removed`);
  return stage < 0 ? null : { stage, lines: [call("cmp_ok", [...args, name])] };
};

/** The first line since the violation that starts like this, and that no correct run has. */
function ofLog(start: RegExp, what: string): Probe {
  return (found) => {
    const { plan, node, step, label } = found;
    const line = plan.run.result.log.find(
      (each) => each.node === node && start.test(each.message) && each.step! >= (step ?? 0) - 20,
    );
    if (!line) return null;
    const count = ({ run, end }: Moment): number =>
      run.log.filter((each) => each.node === node && each.step! < end && start.test(each.message))
        .length;
    const before = count({ ...plan.stages[0].moments[0], end: line.step! });
    const stage = plan.stages.findIndex(({ moments }) => line.step! < moments[0].end);
    if (plan.stages[stage].moments.slice(1).some((moment) => count(moment) > before)) return null;
    const pattern = regex(start.exec(line.message)![0].replace(/\d+/g, "*"));
    const lines = `scalar(() = slurp_file(${nodeVariable(node)}->logfile) =~ /${pattern}/g)`;
    return { stage, lines: [call("cmp_ok", [lines, "'<='", String(before), label(what)])] };
  };
}

const terminates = ofLog(/^terminating process \d+ to release/, "nobody is terminated for a slot");

const cannotSave = ofLog(/^could not create file/, "a slot can be saved");

const lacksRows = ofLog(/^could not map filenumber/, "decoding finds its catalog rows");

const goesDown: Probe = ({ plan, node, from }) => {
  const stage = plan.stages.findIndex(
    ({ moments }, index) =>
      index >= from &&
      moments.every(({ nodes }, run) => (nodes[node].state === "down") === (run === 0)),
  );
  return stage < 0 ? null : { stage, lines: [], lifeOf: node };
};

/** A hang counts at the end, where no later step can end it. */
const hangs: Probe = ({ plan, node, from }) => {
  const shutdown = plan.stages.findIndex(({ moments }) =>
    moments.every(
      (each, run) => (statusOf(each, node, PG_CTL)?.state === "blocked") === (run === 0),
    ),
  );
  if (shutdown >= 0) return { stage: shutdown, lines: [], lifeOf: node };
  const stage = plan.stages.length - 1;
  const finishes = stuckSessions(plan, stage).filter(
    (each) => statusOf(plan.stages[from].moments[0], each.node, each.session)?.state === "blocked",
  );
  return finishes.length > 0 ? { stage, lines: [], finishes } : null;
};

/** The first statement since the violation that fails or loses rows, and does not where all is well. */
const misbehaves: Probe = ({ plan, from, step, invariant, label }) => {
  const { scenario, stages, references } = plan;
  for (const statement of statementsOf(scenario)) {
    const stage = stages.findIndex(({ moments }) => moments.every((at) => resultOf(at, statement)));
    if (stage < from) continue;
    const [own, ...right] = stages[stage].moments.map((at) => resultOf(at, statement)!);
    const { out, err } = outputOf(scenario, statement);
    const reads = { statement, rows: false, verbose: false };
    const name = statement.functions[0]?.name ?? statement.tag;
    const failedCheckpoint = invariant === "server-stays-up" && statement.tag === "CHECKPOINT";
    if (own.step! < (step ?? 0) || right.some(({ error }) => error)) continue;
    if (own.error && (references.length > 0 || failedCheckpoint))
      return { stage, reads, lines: [succeeds(err, label(`${name} succeeds`))] };
    const rows = (result: StatementResult): string => decodedValues(result).join();
    if (!isDecoding(statement) || right.length === 0 || rows(own) === rows(right[0])) continue;
    if (right.every((each) => rows(each) === rows(right[0])))
      return {
        stage,
        reads,
        lines: [isDecoded(out, decodedValues(right[0]), label("every change arrives"))],
      };
  }
  return null;
};

const PROBES: Record<string, Probe[]> = {
  "wal-retained": [lacksWal, misbehaves],
  "rows-retained": [
    misbehaves,
    lacksRows,
    (found): Assertion | null => (found.plan.fixIsKnown ? isSyncReady(found) : null),
  ],
  "resources-freed": [keepsWal],
  "invalidation-justified": [isInvalid],
  "invalidation-final": [isValidCopy, revives, isUsedInvalid],
  "positions-monotonic": movesBack,
  "clean-restart-keeps-positions": movesBack,
  "no-lost-changes": [misbehaves],
  "sync-ready-usable": [
    (found): Assertion | null => (/sync-ready/.test(found.message) ? isSyncReady(found) : null),
    misbehaves,
  ],
  "no-leaked-owner": [isOwned, misbehaves],
  "no-friendly-fire": [terminates],
  "server-stays-up": [goesDown, misbehaves],
  "no-deadlock": [hangs],
  "progress-resumes": [misbehaves, cannotSave],
  "lock-discipline": [hangs],
};

/** Null if no server shows the harm. */
export function assertNoHarm(plan: Plan, violation: Violation): Assertion | null {
  const { invariant, message, step } = violation;
  const { trace } = plan.run.result;
  const after = plan.stages.findIndex(({ moments }) => step !== null && step < moments[0].end);
  const from = after < 0 ? plan.stages.length - 1 : after;
  const culprit = step === null ? undefined : trace.processes[trace.steps[step].process].node;
  const nodes = new Set([
    ...(culprit ? [culprit] : []),
    ...plan.scenario.nodes.map(({ name }) => name),
  ]);
  const slot = /slot "(\w+)"/i.exec(message)?.[1] ?? "";
  const label = (text: string): string => perlString(`${invariant}: ${text}`);
  const isOfSlot = (node: string): boolean =>
    node === culprit ||
    culprit === undefined ||
    !slotOf(plan.stages[from].moments[0], culprit, slot);
  for (const probe of Object.hasOwn(PROBES, invariant) ? PROBES[invariant] : []) {
    for (const node of [...nodes].filter(isOfSlot)) {
      const assertion = probe({ ...violation, plan, node, slot, from, label });
      if (assertion) return { ...assertion, catches: invariant };
    }
  }
  return null;
}

/** For a run in which nothing goes wrong: the slots end as they do in it. */
export function assertEnd({ stages }: Plan): Assertion[] {
  const stage = stages.length - 1;
  const [moment] = stages[stage].moments;
  return Object.entries(moment.nodes).flatMap(([node, { state, slots }]) =>
    (state === "down" || !isReadable(moment, node) ? [] : slots).map((slot): Assertion => {
      const { slot_name: name, invalidation_reason: reason, wal_present } = slot;
      const [sql, value, what] =
        reason === null && wal_present
          ? [
              `'invalidation_reason IS NULL AND '\n\t  . ${hasWal(node)}`,
              "t",
              "is valid and has its WAL",
            ]
          : [
              "q{coalesce(invalidation_reason, 'valid')}",
              String(reason ?? "valid"),
              `is ${reason ?? "valid"}`,
            ];
      const label = perlString(`slot "${name}" on ${node} ${what}`);
      return { stage, lines: [call("is", [slotValue(node, name, sql), perlString(value), label])] };
    }),
  );
}
