import type { Value } from "../../core/result";
import type { Assertions, LogPattern, Subjects } from "../../scenario/check/judge";
import { assertDecoded, is } from "./assertions";
import { call, comment, nodeVariable, perlString, sqlString } from "./perl";

/** Columns whose values mean the same in the model and on a server. */
const PORTABLE = /^(?!.*(lsn|xmin|pid|since|size|_at$|^disk_|^wal_present|^datoid))/;

function regex(pattern: Value): string {
  const parts = String(pattern).split("*");
  return parts
    .map((part) =>
      part.replace(/[^\w "]/gu, (sign) => (sign > "~" || sign < " " ? ".+" : `\\${sign}`)),
    )
    .join(".*");
}

/** As psql prints it. */
function valuePattern(value: Value): string {
  if (value === null) return "";
  if (/^not /i.test(String(value))) {
    const negated = String(value).slice(4);
    return `(?!${valuePattern(/^null$/i.test(negated) ? null : negated)}(?:\\||$)).*`;
  }
  if (/^(true|on|yes)$/i.test(String(value))) return "t";
  if (/^(false|off|no)$/i.test(String(value))) return "f";
  return /^[<>]|^[0-9A-F]+\/[0-9A-F]+$/.test(String(value)) ? ".+" : regex(value);
}

function statementChecks(expected: Assertions, statement: string): string[] {
  const { rows, row_count, decoded, sqlstate, error } = expected;
  const like = (field: string, pattern: string, label: string): string =>
    call("like", [`outcome(${statement})->{${field}}`, `qr/${pattern}/`, perlString(label)]);
  const state = String(sqlstate ?? (error === undefined ? "none" : "not 00000")).toUpperCase();
  const lines = [
    like(
      "sqlstate",
      `^${valuePattern(state === "NONE" ? "00000" : state)}$`,
      { NONE: "the statement succeeds", "NOT 00000": "the statement fails" }[state] ??
        `SQLSTATE is ${state}`,
    ),
  ];
  if (error !== undefined) {
    lines.push(
      call("like", [
        `${statement}->{psql}{stderr}`,
        `qr/${regex(error)}/`,
        perlString(`it fails with: ${error}`),
      ]),
    );
  }
  if (rows !== undefined) {
    const pattern = rows.map((row) => [row].flat().map(valuePattern).join("\\|")).join("\\n");
    lines.push(like("rows", `\\A${pattern}\\z`, "it returns the expected rows"));
  }
  if (row_count !== undefined) {
    const [operator = "==", count] = /^([<>]=?)? *(\d+)$/.exec(String(row_count))?.slice(1) ?? [
      ">=",
      "0",
    ];
    const found = `scalar(() = outcome(${statement})->{rows} =~ /^./mg)`;
    lines.push(call("cmp_ok", [found, `'${operator}'`, count, "'number of rows'"]));
  }
  if (decoded !== undefined)
    lines.push(assertDecoded(statement, decoded, "it decodes the expected rows"));
  return lines;
}

function slotChecks({ slots = {} }: Assertions, node: string): string[] {
  return Object.entries(slots).flatMap(([name, wanted]) => {
    const from = `FROM pg_replication_slots WHERE slot_name = ${sqlString(name)}`;
    if (typeof wanted === "string") {
      return is(
        node,
        `SELECT count(*) ${from}`,
        wanted === "present" ? "1" : "0",
        `slot "${name}" is ${wanted}`,
      );
    }
    return Object.entries(wanted).map(([column, value = null]) => {
      const label = `${column} of slot "${name}" is ${value}`;
      if (
        !PORTABLE.test(column) &&
        (value !== null || column.startsWith("disk_") || column === "wal_present")
      ) {
        return comment(`In the model, ${label}.`);
      }
      const found = `ask(${nodeVariable(node)}, ${perlString(`SELECT ${column} ${from}`)})`;
      return call("like", [found, `qr/^${valuePattern(value)}$/`, perlString(label)]);
    });
  });
}

/** The test's log_line_prefix may lack the backend type, and its PIDs and LSNs are not the model's. */
function logPattern(pattern: LogPattern): string {
  const text =
    typeof pattern === "object"
      ? (pattern.message ?? pattern.detail ?? pattern.level ?? "")
      : pattern;
  return regex(
    String(text)
      .replace(/^[a-z ]+ (?=[A-Z]+:)/, "")
      .replace(/^([A-Z]+:) +/, "$1*"),
  );
}

function logChecks({ log = [], no_log = [] }: Assertions, nodes: string[]): string[] {
  const text = `join('', map { slurp_file($_->logfile) } ${nodes.map(nodeVariable).join(", ")})`;
  const check =
    (operator: string, verb: string) =>
    (pattern: LogPattern): string =>
      call("ok", [
        `${text} ${operator} /${logPattern(pattern)}/`,
        perlString(`the log ${verb} ${JSON.stringify(pattern).replaceAll('\\"', '"')}`),
      ]);
  return [...[log].flat().map(check("=~", "has")), ...[no_log].flat().map(check("!~", "lacks"))];
}

/** `statement` is the Perl variable of the statement that the check is about, if it is about one. */
export function checkLines(
  expected: Assertions,
  { node, logNode }: Subjects,
  statement: string | null,
  nodes: string[],
): string[] {
  const lines = statement === null ? [] : statementChecks(expected, statement);
  if (expected.state === "down") {
    lines.push(
      call("ok", [
        `!-e ${nodeVariable(node)}->data_dir . '/postmaster.pid'`,
        perlString(`${node} is down`),
      ]),
    );
  } else if (expected.state !== undefined) {
    lines.push(
      is(
        node,
        "SELECT pg_is_in_recovery()",
        expected.state === "standby" ? "t" : "f",
        `${node} is a ${expected.state}`,
      ),
    );
  }
  for (const [who, { wait_event }] of Object.entries(expected.processes ?? {})) {
    if (wait_event === undefined || wait_event === null) continue;
    const type = sqlString(who === "slotsync" ? "slotsync worker" : who);
    const sql = `SELECT wait_event FROM pg_stat_activity WHERE ${type} IN (backend_type, application_name)`;
    const event = String(wait_event).replace(/^\w+:/, "");
    lines.push(
      call("like", [
        `ask(${nodeVariable(node)}, ${perlString(sql)})`,
        `qr/^${valuePattern(event)}$/m`,
        perlString(`${who} waits on ${event}`),
      ]),
    );
  }
  return [
    ...lines,
    ...slotChecks(expected, node),
    ...logChecks(expected, logNode === null ? nodes : [logNode]),
  ];
}
