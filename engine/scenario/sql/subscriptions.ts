import type {
  AlterSubscriptionStmt,
  CreateSubscriptionStmt,
  DropSubscriptionStmt,
  Node,
} from "libpg-query";
import { originOf } from "../scenario";
import { listed, sqlString } from "../../core/words";
import { refuse, shorten } from "../../core/diagnostics";
import { slotName } from "../names";
import type { Statement, Subscription } from "../scenario";
import { inboxOf, lockTagOf, subscriptionLinks, subscriptionStatement } from "../subscriptions";
import { type Compilation, words } from "./compilation";
import { nameOf } from "./publications";
import { isOn, type Option, optionValue, readOptions } from "./tables/names";

/** They change how the changes travel, or who may apply them. */
const WITHOUT_EFFECT = ["binary", "streaming", "password_required", "run_as_owner"];
const STORED = [
  "slot_name",
  "failover",
  "two_phase",
  "disable_on_error",
  "origin",
  "synchronous_commit",
];
const OF_ALTER = [...STORED, ...WITHOUT_EFFECT];
const OF_CREATE = [...OF_ALTER, "connect", "enabled", "create_slot", "copy_data"];
const WORDS: Record<string, string[]> = {
  origin: ["any", "none"],
  synchronous_commit: ["off", "local", "remote_write", "on", "remote_apply"],
  streaming: ["off", "on", "parallel", "false", "true"],
};
const NO_COPY =
  "A subscription's initial copy of tables is left out: it gets only the changes that follow, as with copy_data = false.";

class Options {
  private readonly given = new Map<string, Option>();

  constructor(
    nodes: Node[] | undefined,
    known: string[],
    private readonly compilation: Compilation,
  ) {
    for (const option of readOptions(nodes, compilation)) {
      const { name, range } = option;
      if (!known.includes(name))
        compilation.uncovered(`the parameter ${shorten(name)} here`, range);
      if (this.given.has(name)) refuse(range, `${name} is given twice`);
      this.given.set(name, option);
      if (name !== "slot_name") this.numberOf(option);
    }
  }

  get(name: string): Option | undefined {
    return this.given.get(name);
  }

  flag(name: string, otherwise: boolean): boolean {
    return this.given.has(name) ? isOn(this.given.get(name)!) : otherwise;
  }

  /** Null for NONE. */
  slot(otherwise: string): string | null {
    const { value = otherwise, range = this.compilation.source.range } =
      this.get("slot_name") ?? {};
    return value === "none" ? null : slotName({ name: value ?? "", range });
  }

  store(): void {
    for (const option of STORED.flatMap((name) => this.given.get(name) ?? [])) {
      const isSlot = option.name === "slot_name";
      const slot = isSlot ? this.slot("") : null;
      if (slot) this.compilation.slots.push(slot);
      const value = isSlot ? 0 : this.numberOf(option);
      this.compilation.call("SetSubscriptionOption", option.name, value, slot);
    }
  }

  private numberOf(option: Option): number {
    const { name, range, value } = option;
    if (!Object.hasOwn(WORDS, name)) return Number(isOn(option));
    const index = WORDS[name].indexOf(value?.toLowerCase() ?? "on");
    return index >= 0 ? index : refuse(range, `${name} takes ${WORDS[name].join(", ")}`);
  }
}

function subscriptionOf(name: string, { context }: Compilation): Subscription | undefined {
  const node = originOf(context.scenario.nodes, context.node);
  return context.scenario.subscriptions.find((each) => each.node === node && each.name === name);
}

/** 0 for a name that no statement creates. */
function inboxFor(name: string, compilation: Compilation): number {
  const subscription = subscriptionOf(name, compilation);
  return subscription ? inboxOf(compilation.context.scenario, subscription) : 0;
}

function setConnection(name: string, compilation: Compilation): void {
  const { scenario, publisher } = compilation.context;
  if (!publisher) refuse(compilation.source.range, "write the connection as 'host=NODE'");
  const subscription = subscriptionOf(name, compilation);
  const { connection } = subscriptionLinks(scenario).find(
    (link) => link.subscription === subscription && link.publisher === publisher.node,
  )!;
  const server = scenario.nodes.findIndex((node) => node.name === publisher.node);
  const { database, application } = publisher;
  compilation.call("SetSubscriptionConnection", server, connection, database, application ?? name);
}

function mergePublications(
  nodes: Node[] | undefined,
  add: boolean,
  compilation: Compilation,
): void {
  for (const name of words(nodes))
    compilation.call("merge_publications", nameOf(name, compilation), add);
}

function refresh(inbox: number, warn: boolean, options: Options, compilation: Compilation): void {
  compilation.call("AlterSubscription_refresh", inbox, warn);
  if (options.flag("copy_data", true)) compilation.notes.push(NO_COPY);
}

export function compileCreateSubscription(
  node: CreateSubscriptionStmt,
  compilation: Compilation,
): void {
  compilation.only(node, "subname", "conninfo", "publication", "options");
  const name = nameOf(node.subname!, compilation);
  const options = new Options(node.options, OF_CREATE, compilation);
  const connect = options.flag("connect", true);
  const [enabled, createSlot] = ["enabled", "create_slot"].map((each) =>
    options.flag(each, connect),
  );
  const slot = options.slot(name);
  const clash = ["enabled", "create_slot", "copy_data"].find((each) => options.flag(each, false));
  if (!connect && clash)
    return compilation.raise(
      "42601",
      `connect = false and ${clash} = true are mutually exclusive options`,
    );
  if (slot === null && (enabled || createSlot)) {
    const other = enabled ? "enabled" : "create_slot";
    return compilation.raise(
      "42601",
      options.get(other)
        ? `slot_name = NONE and ${other} = true are mutually exclusive options`
        : `subscription with slot_name = NONE must also set ${other} = false`,
    );
  }

  const inbox = inboxFor(name, compilation);
  if (slot !== null) compilation.slots.push(slot);
  compilation.call("CreateSubscription", name, lockTagOf(name), inbox, createSlot);
  setConnection(name, compilation);
  mergePublications(node.publication, true, compilation);
  options.store();
  compilation.call("SetSubscriptionOption", "enabled", Number(enabled), null);
  if (connect) refresh(inbox, true, options, compilation);
  if (createSlot) compilation.call("libpqrcv_create_slot", inbox);
  compilation.call("StoreSubscription");
}

export function compileAlterSubscription(
  node: AlterSubscriptionStmt,
  compilation: Compilation,
): void {
  compilation.only(node, "kind", "subname", "conninfo", "publication", "options");
  const name = nameOf(node.subname!, compilation);
  const inbox = inboxFor(name, compilation);
  const taking = (...known: string[]): Options => new Options(node.options, known, compilation);
  const kind = node.kind!.replace("ALTER_SUBSCRIPTION_", "");
  compilation.call("AlterSubscription", name, lockTagOf(name));

  if (kind === "CONNECTION") setConnection(name, compilation);
  else if (kind === "ENABLED") {
    const enabled = taking("enabled").flag("enabled", true);
    compilation.call("SetSubscriptionOption", "enabled", Number(enabled), null);
  } else if (kind === "OPTIONS") {
    const options = taking(...OF_ALTER);
    const ofSlot = ["slot_name", "failover", "two_phase"].filter((each) => options.get(each));
    if (ofSlot.length > 1) compilation.uncovered(`${listed(ofSlot)} in one ALTER SUBSCRIPTION`);
    const twoPhase = options.flag("two_phase", true);
    if (options.get("two_phase")) compilation.call("CheckAlterTwoPhase", twoPhase);
    if (options.get("failover")) compilation.call("CheckAlterSubOption", "failover", true);
    options.store();
    if (options.get("failover") || !twoPhase)
      compilation.call("libpqrcv_alter_slot", inbox, !twoPhase);
  } else if (kind === "REFRESH") {
    const options = taking("copy_data");
    compilation.call("CheckRefreshIsAllowed", true, options.flag("copy_data", true));
    refresh(inbox, false, options, compilation);
  } else if (kind.endsWith("_PUBLICATION")) {
    const options = taking("copy_data", "refresh");
    const adds = kind !== "DROP_PUBLICATION";
    if (kind === "SET_PUBLICATION")
      compilation.call("SetSubscriptionOption", "publications", 0, null);
    mergePublications(node.publication, adds, compilation);
    if (options.flag("refresh", true)) {
      compilation.call("CheckRefreshIsAllowed", false, options.flag("copy_data", true));
      refresh(inbox, adds, options, compilation);
    }
  } else compilation.uncovered(`ALTER SUBSCRIPTION ... ${kind}`);
  compilation.call("StoreSubscription");
}

export function compileDropSubscription(
  node: DropSubscriptionStmt,
  compilation: Compilation,
): void {
  compilation.only(node, "subname", "missing_ok", "behavior");
  const name = nameOf(node.subname!, compilation);
  const inbox = inboxFor(name, compilation);
  compilation.call("DropSubscription", name, lockTagOf(name), inbox, node.missing_ok ?? false);
}

/**
 * What a real server is sent in place of a statement that connects or copies, or else null. It is
 * written anew from names that were checked, so no address of the scenario's gets into it.
 * `isTwoPhase`: a refresh may be refused for its copy_data, so that stays as it is.
 */
export function subscriptionSql(
  { tree }: Statement,
  conninfo: string,
  isTwoPhase: boolean,
): string | null {
  const node = subscriptionStatement(tree);
  const kind = node && (node.kind?.replace("ALTER_SUBSCRIPTION_", "") ?? "CREATE");
  if (!node || !kind || kind === "OPTIONS" || kind === "ENABLED") return null;
  const head = `SUBSCRIPTION "${node.subname}"`;
  if (kind === "CONNECTION") return `ALTER ${head} CONNECTION ${sqlString(conninfo)}`;

  const keepsCopy = isTwoPhase && kind !== "CREATE";
  const options = (node.options ?? [])
    .flatMap((each) =>
      "DefElem" in each && (keepsCopy || each.DefElem.defname !== "copy_data") ? each.DefElem : [],
    )
    .map(({ defname, arg }) => `${defname} = ${sqlString(optionValue(arg) ?? "true")}`);
  const names = words(node.publication).map((name) => `"${name}"`);
  if (!keepsCopy) options.push("copy_data = false");
  const tail = `PUBLICATION ${names.join(", ")}${options.length > 0 ? ` WITH (${options.join(", ")})` : ""}`;
  return kind === "CREATE"
    ? `CREATE ${head} CONNECTION ${sqlString(conninfo)} ${tail}`
    : `ALTER ${head} ${kind.replace("_PUBLICATION", "")} ${tail}`;
}
