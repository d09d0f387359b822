import { catalogOf } from "../../builds/catalog/catalog";
import type { Build } from "../../core/build";
import type {
  Command,
  HoldOperation,
  HoldPoint,
  Move,
  Operation,
  Program,
  RaceOperation,
} from "../../core/program";
import { type Resolution, resolveScenario } from "../resolve";
import type { HoldStep, RaceStep, Scenario, ScheduledMove, Step } from "../scenario";
import { Actions } from "./actions";
import { fitCapacities, walStartsCheckpoints, slotNames } from "./capacities";
import { ProcessTable } from "./process-table";
import { setupCommands } from "./setup";
import { type Survey, survey } from "./survey";
import { Timers } from "./timers";

/** For a scenario that the lab made: a name that the build lacks fails as on a server. Throws InputError. */
export function bindScenario(scenario: Scenario, build: Build): Program {
  return bindResolved(resolveScenario(scenario, catalogOf(build.files)), build);
}

/** Says which processes the scenario needs and which model functions its steps call. Throws InputError. */
export function bindResolved(resolved: Resolution, build: Build): Program {
  return new Binder(resolved, build).bind();
}

function holdPoint({ name, after }: HoldPoint): HoldPoint {
  return { name, after };
}

class Binder {
  private readonly scenario: Scenario;
  private readonly surveyed: Survey;
  private readonly processes: ProcessTable;
  private readonly actions: Actions;
  private readonly timers: Timers;
  private readonly commands: Command[] = [];
  private readonly operations: Operation[] = [];
  /** The step from which on the checks describe a run that this build cannot take. */
  private readonly checkedUpTo: number;

  constructor(
    resolved: Resolution,
    private readonly build: Build,
  ) {
    const { scenario } = resolved;
    this.scenario = scenario;
    this.surveyed = survey(resolved);
    this.processes = new ProcessTable(this.surveyed);
    this.actions = new Actions(scenario, this.processes, this.surveyed);
    this.timers = new Timers(scenario, this.surveyed, this.processes);
    const lacking = scenario.steps.findIndex((step) => this.holdsAtModelOnly(step));
    this.checkedUpTo = lacking < 0 ? Infinity : lacking;
  }

  /** The built-in model has short functions of its own, which no tree has. */
  private holdsAtModelOnly(step: Step): boolean {
    const { routines, injectionPoints } = this.surveyed.catalog;
    if (!this.build.tree || !("points" in step) || step.optional) return false;
    return step.points.some(
      ({ name }) => !routines.has(name) && ![...injectionPoints].includes(name),
    );
  }

  bind(): Program {
    const { scenario, surveyed, processes } = this;
    const setup = this.register([
      ...setupCommands(surveyed, slotNames(surveyed), processes),
      ...this.timers.afterStep(),
    ]);
    for (const [index, step] of scenario.steps.entries()) this.bindStep(step, index);
    return {
      nodes: scenario.nodes.map(({ name }) => name),
      capacities: fitCapacities(scenario, surveyed, processes, this.build),
      processes: processes.all,
      commands: this.commands,
      setup,
      operations: this.operations,
      observers: {
        node: "DescribeNode",
        slots: "DescribeSlots",
        ...(scenario.watchedClients.length > 0 && { received: "DescribeReceived" }),
      },
      functions: Object.fromEntries(
        [...surveyed.catalog.routines.values()].flatMap(({ name, role }) =>
          role ? [[name, role]] : [],
        ),
      ),
      notes: [...surveyed.notes, ...this.checksLeftOut()],
    };
  }

  private checksLeftOut(): string[] {
    const { build, scenario } = this;
    return scenario.steps.flatMap((step, index) => {
      if (step.kind !== "check") return [];
      if (index > this.checkedUpTo)
        return `The check on line ${step.range.line} was left out: it follows a hold at a function that ${build.name} lacks.`;
      return step.isMeantFor(build)
        ? []
        : `The per_build of the check on line ${step.range.line} was left out: the scenario names neither ${build.name} nor a build beneath it.`;
    });
  }

  private register(commands: Command[]): number[] {
    return commands.map((command) => this.commands.push(command) - 1);
  }

  private bindStep(step: Step, index: number): void {
    const place = { step: index, range: step.range };
    const submit = (commands: Command[]): void => {
      for (const command of this.register(commands))
        this.operations.push({ ...place, kind: "submit", command });
    };

    if ("who" in step && this.processes.isOfAnotherBuild(step.node, step.who.name))
      return submit(this.timers.afterStep());
    if (step.kind === "write_wal" && walStartsCheckpoints(this.surveyed))
      return submit([...this.actions.segmentBySegment(step), ...this.timers.afterStep()]);
    switch (step.kind) {
      case "schedule":
        return;
      case "check":
        if (index < this.checkedUpTo)
          this.operations.push({ ...place, ...step.forBuild(this.build) });
        return;
      case "hold":
      case "fail":
        this.operations.push({ ...place, ...this.hold(step) });
        break;
      case "release":
        this.operations.push({
          ...place,
          kind: "release",
          process: this.processes.resolve(step.node, step.who),
        });
        break;
      case "race":
        this.operations.push({ ...place, ...this.race(step, this.scenario.steps[index - 1]) });
        break;
      default:
        for (const command of this.actions.commands(step, null))
          submit([command, ...this.timers.afterStep()]);
        return;
    }
    submit(this.timers.afterStep());
  }

  private hold({ kind, node, who, points, hit, caller, slot, optional }: HoldStep): HoldOperation {
    const process = this.processes.resolve(node, who);
    return {
      kind,
      process,
      points: points.map(holdPoint),
      hit,
      caller: caller?.name ?? null,
      slot,
      optional,
    };
  }

  private race(race: RaceStep, previous: Step | undefined): RaceOperation {
    const { processes } = this;
    const lanes = race.lanes.map(({ name, steps }) => ({
      name,
      commands: this.register(steps.flatMap((step) => this.actions.commands(step, name))),
    }));
    const timers = this.timers.duringRace(race);
    if (timers.length > 0) lanes.push({ name: "clock", commands: this.register(timers) });

    const used = [...new Set(race.lanes.flatMap((lane) => lane.steps.map((step) => step.node)))];
    if (race.faults.crash > 0) for (const node of used) processes.crashInjector(node);
    const faults = [
      {
        kind: "crash",
        count: race.faults.crash,
        nodes: used.map((node) => processes.nodeIndex(node)),
      },
      { kind: "save", count: race.faults.save, nodes: [...this.scenario.nodes.keys()] },
    ].filter(({ count }) => count > 0);

    const schedule =
      previous?.kind === "schedule" ? previous.moves.map((move) => this.move(move)) : [];
    return { kind: "race", lanes, faults, schedule };
  }

  private move({ node, who, to, hit, steps, choice }: ScheduledMove): Move {
    return {
      process: this.processes.named(node, who),
      to: to && holdPoint(to),
      hit,
      steps,
      choice,
    };
  }
}
