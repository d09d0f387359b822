import { allSteps } from "../../scenario/scenario";
import type { RunResult } from "../../core/result";
import type { Scenario } from "../../scenario/scenario";
import { call, comment, nodeVariable, perlString, sqlString } from "./perl";

const MISSING_WAL = `
	SELECT slot_name FROM pg_replication_slots
	WHERE invalidation_reason IS NULL AND restart_lsn IS NOT NULL AND NOT EXISTS (
	  SELECT FROM pg_ls_waldir() WHERE name ~ '^[0-9A-F]{24}$' AND
	    right(name, 8) = upper(lpad(to_hex(div(restart_lsn - '0/0', 1048576)::int), 8, '0')))`;

const LEAKED = `
	SELECT slot_name FROM pg_replication_slots JOIN pg_stat_activity ON pid = active_pid
	WHERE NOT temporary AND (wait_event_type = 'Activity' OR state LIKE 'idle%')
	  AND backend_type <> 'walsender'`;

export const INVALID_SLOTS =
  "SELECT slot_name FROM pg_replication_slots WHERE invalidation_reason IS NOT NULL AND NOT temporary";

/** The invariants whose harm the assertions here can see, given a run that shows what is right. */
const ALWAYS_SEEN = [
  ...["wal-retained", "invalidation-justified", "invalidation-final", "no-leaked-owner"],
  ...["no-friendly-fire", "server-stays-up", "no-deadlock", "assertion", "check"],
];

export function is(node: string, sql: string, expected: string, label: string): string {
  const asked = `ask(${nodeVariable(node)}, ${perlString(sql)})`;
  return `is( ${asked},\n\t${perlString(expected)},\n\t${perlString(label)});`;
}

function hasWalLimit(scenario: Scenario): boolean {
  return [...scenario.nodes, ...allSteps(scenario.steps)]
    .flatMap((each) => [
      ...("settings" in each ? each.settings.map(({ name, text }) => `${name} = ${text}`) : []),
      ...("statements" in each ? each.statements.map(({ text }) => text) : []),
    ])
    .some((text) => /max_slot_wal_keep_size\s*(?:=|to)\s*'?\d/i.test(text));
}

function slotsNamedBy(run: RunResult, invariant: string): string[] {
  const messages = run.violations.filter((violation) => violation.invariant === invariant);
  return [...new Set(messages.flatMap(({ message }) => /slot "(\w+)"/i.exec(message)?.[1] ?? []))];
}

function logLacks(node: string, pattern: string, label: string): string {
  const log = `slurp_file(${nodeVariable(node)}->logfile)`;
  return call("ok", [`${log} !~ /${pattern}/`, perlString(label)]);
}

function nodeAssertions(scenario: Scenario, run: RunResult, node: string): string[] {
  const lines = [
    is(node, MISSING_WAL, "", `${node} has the WAL of every valid slot`),
    is(node, LEAKED, "", `no idle process on ${node} owns a slot`),
  ];
  const wronged = slotsNamedBy(run, "invalidation-justified").filter((name) =>
    run.nodes[node].slots.some((slot) => slot.slot_name === name && slot.invalidation_reason),
  );
  if (!hasWalLimit(scenario) && scenario.nodes.every(({ follows }) => follows === null)) {
    const sql =
      "SELECT slot_name FROM pg_replication_slots WHERE invalidation_reason = 'wal_removed'";
    lines.push(is(node, sql, "", `no slot on ${node} loses its WAL while there is no limit`));
  } else {
    for (const name of wronged) {
      const sql = `SELECT invalidation_reason FROM pg_replication_slots WHERE slot_name = ${sqlString(name)}`;
      lines.push(is(node, sql, "", `slot "${name}" on ${node} is not invalidated`));
    }
  }
  if (run.violations.some(({ invariant }) => invariant === "no-friendly-fire")) {
    const pattern = String.raw`terminating process \d+ to release replication slot`;
    lines.push(logLacks(node, pattern, `no process on ${node} is terminated for its slot`));
  }
  return [...lines, logLacks(node, "PANIC|TRAP: ", `${node} does not crash`)];
}

export function assertDecoded(
  statement: string,
  values: (string | number | null)[],
  label: string,
): string {
  const found = String.raw`join(' ', outcome(${statement})->{rows} =~ /INSERT: \w+\[integer\]:(\S+)/g)`;
  return call("is", [found, perlString(values.map(String).join(" ")), perlString(label)]);
}

/** What must be true at the end on any correct server. `up` are the nodes that should be running. */
export function finalAssertions(scenario: Scenario, run: RunResult, up: string[]): string[] {
  return [
    comment("What a correct server ensures, in whatever order things happened."),
    ...up.flatMap((node) => nodeAssertions(scenario, run, node)),
  ];
}

/** Violations of the run that the test has no assertion for. */
export function unseenInvariants(run: RunResult, comparesDecoding: boolean): string[] {
  const seen = comparesDecoding
    ? [...ALWAYS_SEEN, "no-lost-changes", "rows-retained", "sync-ready-usable"]
    : ALWAYS_SEEN;
  return [...new Set(run.violations.map(({ invariant }) => invariant))].filter(
    (invariant) => !seen.includes(invariant),
  );
}
