import { sqlString } from "../../core/words";
import { SEGMENT_BYTES } from "../../core/lsn";
import type { Scenario, ScenarioNode, Setting } from "../../scenario/scenario";
import { call, nodeVariable, perlString, query } from "./perl";
import { statementsOf } from "./plan";

/** What the rest of a test needs of its nodes. */
export interface Needs {
  /** The databases that get the injection_points extension. */
  points: string[];
  /** It searches the log. */
  log: boolean;
  /** It counts segments from `$start`. */
  start: boolean;
}

export function relayVariable(node: string): string {
  return `$relay_${node.replace(/\W/g, "_")}`;
}

function isRelayed({ steps }: Scenario, node: string): boolean {
  return steps.some((step) => step.kind === "partition" && step.node === node);
}

/** Where the test suite's defaults would let something happen that the scenario does not ask for. */
function baseSettings(scenario: Scenario, { log, points }: Needs): string[] {
  const { nodes, steps, clients, sessions } = scenario;
  const segments = steps.reduce((sum, step) => sum + ("segments" in step ? step.segments : 0), 0);
  const mayFallSilent =
    clients.length > 0 ||
    (nodes.length > 1 && steps.some(({ kind }) => kind === "partition" || kind === "hold"));
  const when = (condition: boolean, ...lines: string[]): string[] => (condition ? lines : []);
  return [
    "autovacuum = off",
    ...when(
      statementsOf(scenario).some(({ text }) => /logical/i.test(text)),
      "bgwriter_delay = 10s",
    ),
    // No backend can exit while a held process has ReplicationSlotControlLock.
    ...when(points.length > 0 || sessions.length > 4, "max_connections = 100"),
    ...when(segments > 32, "max_wal_size = 1GB"),
    ...when(nodes.length > 1, "checkpoint_completion_target = 0", "hot_standby_feedback = on"),
    ...when(nodes.length > 1, "wal_receiver_status_interval = 1s", "wal_receiver_timeout = 0"),
    ...when(
      mayFallSilent && !steps.some(({ kind }) => kind === "pass_time"),
      "wal_sender_timeout = 0",
    ),
    ...when(log, "log_line_prefix = '%m [%p] %b '", "log_statement = none"),
  ];
}

function configure(node: string, file: string, lines: string[]): string[] {
  const text = lines.length > 1 ? lines.map((line) => `\n${line}`).join("") : lines[0];
  return text ? [call(`${nodeVariable(node)}->append_conf`, [`'${file}'`, perlString(text)])] : [];
}

function settingLine({ name, text }: Setting): string {
  return `${name} = ${sqlString(text.replaceAll("\\", "\\\\").replaceAll("\n", "\\n"))}`;
}

/** A scenario's primary_conninfo leaves out the host, which only the test knows. */
function conninfoLine(
  scenario: Scenario,
  node: string,
  upstream: string,
  file: string,
  options: string,
): string {
  const host = isRelayed(scenario, node)
    ? `${relayVariable(node)}->{connstr}`
    : `${nodeVariable(upstream)}->connstr`;
  const rest = perlString(` ${options.replace(/['\\]/g, "$&$&")}'`);
  return call(`${nodeVariable(node)}->append_conf`, [
    `'${file}'`,
    `"primary_conninfo = '" . ${host} . ${rest}`,
  ]);
}

export function settingLines(
  scenario: Scenario,
  node: string,
  upstream: string | undefined,
  file: string,
  settings: Setting[],
): string[] {
  const conninfo = settings.find(({ name }) => name === "primary_conninfo" && upstream);
  return [
    ...configure(node, file, settings.filter((each) => each !== conninfo).map(settingLine)),
    ...(conninfo?.text ? [conninfoLine(scenario, node, upstream!, file, conninfo.text)] : []),
    ...(conninfo?.text === "" ? configure(node, file, [settingLine(conninfo)]) : []),
  ];
}

export function followLines(scenario: Scenario, node: string, upstream: string): string[] {
  const name = sqlString(node);
  const create = `SELECT pg_create_physical_replication_slot(${name}, true)`;
  const isFirst = scenario.nodes.some((each) => each.name === node && each.follows === upstream);
  const unlessThere = ` WHERE ${name} NOT IN (SELECT slot_name FROM pg_replication_slots)`;
  const mayExist =
    !isFirst || scenario.steps.some((step) => step.kind === "start" && step.follows === upstream);
  return [
    `${query(upstream, create + (mayExist ? unlessThere : ""))};`,
    ...(isRelayed(scenario, node)
      ? [`${relayVariable(node)} = start_relay(${nodeVariable(upstream)});`]
      : []),
    ...configure(node, "postgresql.conf", [`primary_slot_name = ${name}`]),
    conninfoLine(scenario, node, upstream, "postgresql.conf", "dbname=postgres"),
    `${nodeVariable(node)}->set_standby_mode;`,
  ];
}

function isFollowed({ nodes }: Scenario, node: string): boolean {
  return nodes.some(({ follows }) => follows === node);
}

function primaryLines(scenario: Scenario, node: ScenarioNode, needs: Needs): string[] {
  const own = nodeVariable(node.name);
  const settings = isFollowed(scenario, node.name) ? [] : node.settings.map(settingLine);
  const usesTable = statementsOf(scenario).some(({ text }) => /\bt\b|publication/i.test(text));
  const run = (database: string, sql: string): string =>
    call(`${own}->safe_psql`, [database, sql].map(perlString));
  return [
    `${own}->init(allows_streaming => 'logical', extra => ['--wal-segsize=1']);`,
    ...configure(node.name, "postgresql.conf", [...baseSettings(scenario, needs), ...settings]),
    `${own}->start;`,
    ...scenario.databases
      .slice(1)
      .map((name) => run("postgres", `CREATE DATABASE "${name.replaceAll('"', '""')}"`)),
    ...needs.points.map((database) => run(database, "CREATE EXTENSION injection_points")),
    ...(usesTable ? scenario.databases.map((name) => run(name, "CREATE TABLE t (i int)")) : []),
  ];
}

function nodeLines(scenario: Scenario, node: ScenarioNode, needs: Needs): string[] {
  const { name, follows } = node;
  const own = nodeVariable(name);
  const created = `my ${own} = PostgreSQL::Test::Cluster->new(${perlString(name)});`;
  if (follows === null) return [created, ...primaryLines(scenario, node, needs)];
  const [theirs, backup] = [nodeVariable(follows), perlString(`for_${name}`)];
  return [
    "",
    `${theirs}->backup(${backup});`,
    created,
    `${own}->init_from_backup(${theirs}, ${backup});`,
    ...followLines(scenario, name, follows),
    ...(isFollowed(scenario, name)
      ? []
      : settingLines(scenario, name, follows, "postgresql.conf", node.settings)),
    `${own}->start;`,
  ];
}

/** A node's own settings come after its backups are taken, so that no follower inherits them. */
function baselineLines(scenario: Scenario, { name, follows, settings }: ScenarioNode): string[] {
  const own = nodeVariable(name);
  const late = isFollowed(scenario, name) && settings.length > 0;
  const root = nodeVariable(scenario.nodes[0].name);
  return [
    ...(late
      ? [
          ...settingLines(scenario, name, follows ?? undefined, "postgresql.conf", settings),
          `${own}->restart;`,
        ]
      : []),
    follows === null
      ? `${own}->advance_wal(1);`
      : `${nodeVariable(follows)}->wait_for_replay_catchup(${own}, ${root});`,
    `${query(name, "CHECKPOINT")};`,
  ];
}

/** Brings every node to where a scenario starts: just after a checkpoint, early in a segment. */
export function setupLines(scenario: Scenario, needs: Needs): string[] {
  const { nodes } = scenario;
  const relays = nodes
    .filter(({ name }) => isRelayed(scenario, name))
    .map(({ name }) => relayVariable(name));
  const segment = `SELECT div(pg_current_wal_lsn() - '0/0', ${SEGMENT_BYTES})`;
  return [
    ...(relays.length > 0 ? [`my (${[...relays, "@relays"].join(", ")});`] : []),
    ...nodes.flatMap((node) => nodeLines(scenario, node, needs)),
    ...(nodes.length > 1 ? [""] : []),
    ...nodes.flatMap((node) => baselineLines(scenario, node)),
    ...(needs.start ? [`my $start = ${query(nodes[0].name, segment)};`] : []),
    ...(needs.log ? nodes.map(({ name }) => `truncate ${nodeVariable(name)}->logfile, 0;`) : []),
  ];
}
