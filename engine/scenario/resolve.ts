// The second stage of reading a scenario: its names, against one build's catalog.
import { TREE_SQL_PREFIX, type Catalog, type Column } from "../core/catalog";
import { InputError, refuse, reject, shorten, unknownName } from "../core/diagnostics";
import { listed } from "../core/words";
import { MissingName } from "./missing-name";
import { Problems } from "./problems";
import {
  allSteps,
  type LaneStep,
  type Named,
  type Scenario,
  type ScenarioNode,
  type Setting,
  type SqlStep,
  type Statement,
  type Step,
  originOf,
} from "./scenario";
import {
  initialSettings,
  refuseImpossibleStart,
  standbySlotName,
  valueOf,
} from "./settings/node-settings";
import { acceptUnmodelled } from "./settings/unmodelled";
import type { Context, Variable } from "./sql/compilation";
import { type CompiledStatement, compileStatement, failingStatement } from "./sql/statements";
import { blameDamage } from "./yaml/paste-damage";
import { SourceText } from "./yaml/source-text";

/** A name that only another build has is no slip. These are asked for only when a name is missing. */
export interface OtherBuilds {
  /** Those that the scenario is also meant for. */
  siblings(): Catalog[];
  /** The names of all the builds and patches that the lab knows. */
  known(): Catalog;
  /** The views and slot facts of all releases. */
  releasedViews(): Catalog;
  /** Says that this build lacks a setting which a known one has. */
  lacks(setting: string): string;
}

export interface Resolution {
  /** With only the settings that this build models, spelt as a server takes them. */
  scenario: Scenario;
  catalog: Catalog;
  compiled: ReadonlyMap<Statement, CompiledStatement>;
  /** Every slot name that a step brings up, in SQL even one that the server will refuse. */
  slots: string[];
  variables: ReadonlyMap<string, Variable>;
  /** What a reader of the result should know, in sentences. */
  notes: string[];
}

/** Without `others`, any name that the build lacks is taken for another build's. Throws InputError. */
export function resolveScenario(
  scenario: Scenario,
  catalog: Catalog,
  others?: OtherBuilds,
): Resolution {
  try {
    return new Resolver(scenario, catalog, others).resolve();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const own = error.diagnostics.filter(({ range }) => range.file === scenario.file);
    if (own.length < error.diagnostics.length) throw error;
    throw new InputError(blameDamage(new SourceText(scenario.text, scenario.file), own));
  }
}

function inTextOrder({ range: a }: Named, { range: b }: Named): number {
  return a.line - b.line || a.column - b.column;
}

class Resolver {
  private readonly problems = new Problems();
  private readonly compiled = new Map<Statement, CompiledStatement>();
  private readonly slots: Named[];
  private readonly ignored = new Set<string>();
  private readonly notes = new Set<string>();
  private readonly tableColumns = new Map([["t", new Set(["i"])]]);
  private readonly tables = new Map<string, Map<string, Column[]>>();
  private readonly variables = new Map<string, Variable>();
  private readonly seconds: number;
  private nodes: ScenarioNode[] = [];

  constructor(
    private readonly written: Scenario,
    private readonly catalog: Catalog,
    private readonly others: OtherBuilds | undefined,
  ) {
    this.slots = [...written.references.newSlots];
    this.seconds = allSteps(written.steps).reduce(
      (sum, step) => sum + (step.kind === "pass_time" ? step.seconds : 0),
      0,
    );
  }

  resolve(): Resolution {
    const { written, catalog, problems, compiled } = this;
    const nodes = written.nodes.map((node) => ({
      ...node,
      settings: this.settings(node.settings),
    }));
    this.nodes = nodes;
    problems.each(nodes, (node) => refuseImpossibleStart(node, nodes));
    const steps = written.steps.map((step) => this.step(step, false));
    const firsts = new Map(
      this.slots.toSorted(inTextOrder).map(({ name, range }) => [name, range] as const),
    );
    problems.each([...firsts.values()], (range) => problems.count("slots", 1, range));
    const slots = [...firsts.keys()];
    // After an error some names may be missing, which would make good ones look bad.
    if (!problems.any && this.others) this.checkReferences(slots, this.others);
    problems.throwIfAny();
    const named = this.withStandbyNames(nodes, steps);
    const notes = [...this.notes];
    if (this.ignored.size > 0)
      notes.push(`The model ignores ${listed([...this.ignored])}, which cannot affect slots here.`);
    return {
      scenario: { ...written, nodes: named, steps },
      catalog,
      compiled,
      slots,
      variables: this.variables,
      notes,
    };
  }

  /** A node that synchronous_standby_names lists introduces itself by that name, in a replay too. */
  private withStandbyNames(nodes: ScenarioNode[], steps: Step[]): ScenarioNode[] {
    const members = [
      ...[...nodes, ...allSteps(steps).filter((step) => step.kind === "set")]
        .flatMap(({ settings }) => settings)
        .map((setting) => valueOf(setting, this.catalog)),
      ...[...this.compiled.values()].flatMap(({ settings }) => settings),
    ].flatMap(({ name, value }) => (name === "synchronous_standby_names" ? [value].flat() : []));
    return nodes.map((node) => {
      const { range, settings } = node;
      const text = node.name.toLowerCase();
      if (!members.includes(text) || settings.some(({ name }) => name === "cluster_name"))
        return node;
      return {
        ...node,
        settings: [...settings, { name: "cluster_name", text, range, valueRange: range }],
      };
    });
  }

  private step(step: Step, inLane: boolean): Step {
    if (step.kind === "sql")
      this.problems.each(step.statements, (statement) => this.statement(statement, step, inLane));
    if (step.kind === "set") return { ...step, settings: this.settings(step.settings) };
    if (step.kind !== "race") return step;
    const lanes = step.lanes.map((lane) => ({
      ...lane,
      steps: lane.steps.map((each) => this.step(each, true) as LaneStep),
    }));
    return { ...step, lanes };
  }

  private settings(settings: Setting[]): Setting[] {
    const { catalog, others } = this;
    const resolve = (setting: Setting): Setting[] => {
      const { name, range } = setting;
      const spec = catalog.settings.get(name);
      if (spec?.context === "internal") refuse(range, `${name} can only be shown`);
      if (spec) return [{ ...setting, text: valueOf(setting, catalog).text }];
      if (!others || others.siblings().some((sibling) => sibling.settings.has(name)))
        this.notes.add(`This build has no setting ${name}, so it runs without it.`);
      else if (others.known().settings.has(name)) refuse(range, others.lacks(name));
      else {
        acceptUnmodelled(setting, catalog, this.seconds);
        this.ignored.add(name);
      }
      return [];
    };
    return this.problems.each(settings, resolve).flat();
  }

  private statement(statement: Statement, step: SqlStep, inLane: boolean): void {
    const compiled = this.compile(statement, step, inLane);
    const { range } = statement;
    this.compiled.set(statement, compiled);
    this.problems.count(
      "rows",
      compiled.calls.filter((call) => call.function === "ExecInsert").length,
      range,
    );
    this.slots.push(...compiled.slots.map((name) => ({ name, range })));
    for (const name of compiled.ignoredSettings) this.ignored.add(name);
    for (const note of compiled.notes) this.notes.add(note);
    for (const { table, name, defined, range: at } of compiled.columns) {
      if (defined) this.tableColumns.set(table, new Set(this.tableColumns.get(table)).add(name));
      const known = this.tableColumns.get(table);
      if (known && !known.has(name)) reject(unknownName("column", shorten(name), known, at));
    }
  }

  /** A statement that another build can run fails on this one as it would on a server. */
  private compile(statement: Statement, step: SqlStep, inLane: boolean): CompiledStatement {
    const { others, seconds } = this;
    const node = this.nodes.find(({ name }) => name === step.node)!;
    const against = (catalog: Catalog): CompiledStatement => {
      const settings = node.settings.filter(({ name }) => catalog.settings.has(name));
      const context: Context = {
        catalog,
        scenario: this.written,
        node: step.node,
        publisher: statement.publisher,
        session: step.session,
        inLane,
        variables: this.variables,
        tables: this.tablesOf(node, step.database),
        seconds,
        configured: () => initialSettings({ ...node, settings }, catalog),
        isInjectionPoint: (name) =>
          !others ||
          catalog.injectionPoints.includes(name) ||
          [others.known(), ...others.siblings()].some((each) =>
            each.injectionPoints.includes(name),
          ),
      };
      return compileStatement(statement, context);
    };
    try {
      return against(this.catalog);
    } catch (error) {
      // In a DO block the error would come only once the block has got that far.
      if (!(error instanceof MissingName) || statement.tag === "DO") throw error;
      if (!others) return failingStatement(error, []);
      const { setting, diagnostics } = error;
      for (const catalog of [...others.siblings(), ...(setting ? [] : [others.known()])]) {
        const elsewhere = new Problems().attempt(() => against(catalog));
        if (elsewhere) return failingStatement(error, elsewhere.slots);
      }
      if (setting && others.known().settings.has(setting))
        refuse(diagnostics[0].range, others.lacks(setting));
      throw error;
    }
  }

  private tablesOf({ name }: ScenarioNode, database: string): Map<string, Column[]> {
    const key = `${originOf(this.nodes, name)}/${database}`;
    if (!this.tables.has(key))
      this.tables.set(key, new Map([["t", [{ name: "i", type: "integer" }]]]));
    return this.tables.get(key)!;
  }

  private checkReferences(slots: string[], others: OtherBuilds): void {
    const { problems, catalog } = this;
    const { references, nodes } = this.written;
    const check = (what: string, named: Named, namesIn: (catalog: Catalog) => string[]): void => {
      const { name, range } = named;
      const has = (each: Catalog): boolean => namesIn(each).includes(name);
      if (has(catalog) || has(others.known()) || others.siblings().some(has)) return;
      reject(unknownName(what, shorten(name), namesIn(catalog), range));
    };
    // A misspelt slot would always be `absent`, and a fault or hold on it would do nothing.
    const known = [...slots, ...nodes.flatMap((node) => [node.name, standbySlotName(node)])];
    problems.each(references.slots, (slot) => check("slot", slot, () => known));
    problems.each(references.slotColumns, (column) => {
      check("key", column, slotColumnNames);
      // A check looks at the slots without a lock or a step, which a tree's own view cannot do.
      const isOfTree = catalog.views.get(SLOTS_VIEW)?.model.startsWith(TREE_SQL_PREFIX);
      if (isOfTree && !slotColumnNames(others.releasedViews()).includes(column.name))
        refuse(
          column.range,
          `only a query can read "${column.name}": SELECT it, and check the rows`,
        );
    });
    problems.each(references.processes, ({ who, candidates }) =>
      check("session or process", who, (each) => [...candidates, ...holdableProcesses(each)]),
    );
    problems.each(references.newProcesses, ({ name, range, what }) => {
      if (catalog.processes.get(name)?.when.length === 0)
        refuse(
          range,
          `"${name}" is a server process, so it cannot name a ${what}`,
          `${name}_${what}`,
        );
    });
  }
}

const SLOTS_VIEW = "pg_replication_slots";

function slotColumnNames({ views, slotFacts }: Catalog): string[] {
  const columns = views.get(SLOTS_VIEW)?.columns ?? [];
  return [...columns, ...slotFacts].map(({ name }) => name);
}

/** The server's processes that a step can name. */
export function holdableProcesses({ processes }: Catalog): string[] {
  return [...processes.keys()].filter((name) => name !== "postmaster");
}
