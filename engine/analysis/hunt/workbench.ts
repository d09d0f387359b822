import { SharedModels } from "../../checker/compiler/shared-models";
import type { Breach } from "../../checker/explore/space";
import type { Build } from "../../core/build";
import type { Program } from "../../core/program";
import { InputError } from "../../core/diagnostics";
import { printScenario, type ScenarioDocument } from "../../scenario";
import { bindScenario } from "../../scenario/bind/bind";
import type { Prepared } from "../../scenario/prepare";
import { writeCounterexample } from "../counterexample/counterexample";
import { scriptWithHolds } from "../counterexample/script";
import { parseDocument } from "./candidate";
import { breachKey, RaceSearch, type SearchLimit, type Sighting } from "./race-search";

/** Room for nearly any race of `lanes` operations, so that none has to be compiled for itself. */
function roomFor(lanes: number, nodes: number): Record<string, number> {
  return {
    MAX_PROCS: 4 + 5 * nodes + 2 * lanes,
    MAX_SLOTS: lanes + 2,
    MAX_SLOT_NAMES: lanes + 2,
    MAX_WAL_RECORDS: 130 + 30 * lanes,
    MAX_XACTS: 10 + 2 * lanes,
    MAX_RUNNING_XACTS: lanes + 1,
    MAX_DATABASES: 2,
    MAX_TABLES: lanes + 3,
    MAX_CONNECTIONS: nodes + lanes,
    MAX_WAL_SENDERS: nodes + lanes,
    MAX_EXPRESSION_STEPS: 8,
    MAX_CLIENTS: lanes,
    MAX_INJECTION_POINTS: 1,
    MAX_SYNC_STANDBY_SLOTS: 1,
  };
}

/** One build, with compiled code that is shared among scenarios of a kind. */
export class Workbench {
  private readonly models: SharedModels;
  private expected: Promise<void> | undefined;

  /** Between them, `specimens` have the statements, holds and faults of the scenarios to come. */
  constructor(
    readonly build: Build,
    private readonly lanes: number,
    private readonly specimens: () => ScenarioDocument[],
  ) {
    this.models = new SharedModels(build, (nodes) => roomFor(lanes, nodes));
  }

  /** Throws InputError. */
  async prepare(document: ScenarioDocument): Promise<Prepared> {
    await (this.expected ??= this.expectSpecimens());
    return this.bind(document);
  }

  private async bind(document: ScenarioDocument): Promise<Prepared> {
    const { build } = this;
    const scenario = await parseDocument(document);
    return { scenario, build, program: bindScenario(scenario, build) };
  }

  private async expectSpecimens(): Promise<void> {
    for (const document of this.specimens()) {
      try {
        const { program } = await this.bind(document);
        if (this.fits(program)) this.models.expect(program);
      } catch (error) {
        // An older release lacks some of what the operations use.
        if (!(error instanceof InputError)) throw error;
      }
    }
  }

  async open(document: ScenarioDocument): Promise<RaceSearch> {
    const prepared = await this.prepare(document);
    return new RaceSearch(prepared, this.modelsFor(prepared.program));
  }

  /** One with very long arrays is compiled for itself, or all others would have to carry them. */
  modelsFor(program: Program): SharedModels {
    return this.fits(program) ? this.models : new SharedModels(this.build);
  }

  private fits({ capacities, nodes }: Program): boolean {
    const room = Object.entries(roomFor(this.lanes, nodes.length));
    return room.every(([name, size]) => (capacities[name] ?? 0) <= 2 * size + 2);
  }

  /** The failure as a script: with holds if they are enough, else with its moves. */
  async scriptOf(sighting: Sighting, limit: SearchLimit): Promise<string | null> {
    const { scenario, build, program } = sighting.prepared;
    const withHolds = await scriptWithHolds(scenario, build, sighting.run);
    if (withHolds !== null) return withHolds;
    // A schedule counts steps, so it must come from the model that this scenario gets by itself.
    const alone = new RaceSearch(sighting.prepared, new SharedModels(build));
    const same = (breach: Breach): boolean => breachKey(breach) === breachKey(sighting);
    // Its steps are cut elsewhere, so it may meet the same breach under another function's name.
    const finding =
      alone.find(same, limit) ??
      alone.find(({ invariant }) => invariant === sighting.invariant, limit);
    if (!finding) return null;
    const text = printScenario(JSON.parse(scenario.text) as ScenarioDocument);
    const printed = await parseDocument(text);
    return writeCounterexample(printed, program, alone.sight(finding, limit).moves);
  }
}
