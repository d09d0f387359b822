// One run of a scenario, which costs far less than a search, and tells what a search could be worth.
import type { CompiledModel } from "../../checker/compiler/compile";
import { Storage } from "../../checker/compiler/types";
import { Machine } from "../../checker/machine/machine";
import * as trail from "../../checker/machine/memory";
import { locate } from "../../checker/machine/status";
import { coveredLines } from "../../checker/run/coverage";
import { Recorder } from "../../checker/run/recorder";
import { Script } from "../../checker/run/script";
import { gapsOf } from "../../checker/run/summary";
import type { Program } from "../../core/program";
import type { NodeView, Observations, Violation, Warning } from "../../core/result";
import type { Target } from "./changes";

/** How an operation uses a variable or a lock. Taking a lock exclusively counts as writing it. */
export interface Use {
  writes: boolean;
  /** 3 at a changed line, 1 elsewhere in a changed function or below it, less at a call of one, else 0. */
  nearness: number;
}

/** What a stretch of a scenario's steps did. */
export interface Phase {
  /** The lines of changed functions that ran, as `file:line`. */
  lines: string[];
  /** Whether a statement ran that may call one. */
  nearby: boolean;
  /** By name, with no index or slot in it. */
  uses: Map<string, Use>;
  /** Whether it wrote to disk within a changed function. */
  saves: boolean;
  steps: number;
  processes: number;
  costs: Record<string, number>;
  /** At its end. */
  nodes: Record<string, NodeView>;
}

export interface Run extends Observations {
  violations: Violation[];
  warnings: Warning[];
  gaps: string[];
  doubts: string[];
  unjudged: Record<string, string>;
  covered: Set<string>;
  phases: Phase[];
}

/** A target, with all the lines of its functions. */
export interface Aim extends Target {
  around: string[];
  /** The statements that call them. */
  callers: string[];
}

const SHARED: number[] = [Storage.shared, Storage.durable, Storage.network];
const WRITES = [trail.WRITE, trail.REWRITE, trail.ACQUIRE_EXCLUSIVE];
const READS = [trail.READ, trail.ACQUIRE_SHARED, trail.TRY];

/** Follows a machine through the steps of one phase. */
class Watch {
  private readonly uses = new Map<number, Use>();
  private readonly movers = new Set<number>();
  private readonly ran = new Set<number>();
  private steps = 0;
  private saves = false;

  /** `counters`: the nearness of each coverage counter in a changed function. `sites`: of each site. */
  constructor(
    private readonly m: Machine,
    private readonly counters: [counter: number, nearness: number][],
    private readonly sites: number[],
    private readonly costsBefore: Record<string, number>,
  ) {}

  move(process: number, step: () => boolean): boolean {
    const { m, counters, sites } = this;
    let nearness = m.sitesOf(process).reduce((most, { id }) => Math.max(most, sites[id]), 0);
    // A function that runs within one step has no site, and shows only in its counters.
    const before = counters.map(([counter]) => m.covered[counter]);
    for (const [counter] of counters) m.covered[counter] = 0;
    const moved = step();
    counters.forEach(([counter, near], index) => {
      if (moved && m.covered[counter] !== 0) {
        nearness = Math.max(nearness, near);
        this.ran.add(counter);
      }
      m.covered[counter] ||= before[index];
    });
    if (!moved) return false;
    this.steps++;
    this.movers.add(process);
    for (const word of m.trail.subarray(0, m.trailLength)) {
      const [kind, address] = [word & trail.TRAIL_KIND, word >> trail.TRAIL_BITS];
      const writes = WRITES.includes(kind);
      this.saves ||= writes && nearness >= 1 && m.map.storage[address] === Storage.durable;
      if ((writes || READS.includes(kind)) && SHARED.includes(m.map.storage[address]))
        addUse(this.uses, address, { writes, nearness });
    }
    return true;
  }

  end({ costs, nodes }: Observations): Phase {
    const { m, costsBefore, steps } = this;
    const uses = new Map<string, Use>();
    for (const [address, use] of this.uses) {
      const name = locate(m, address)?.name.replace(/\[[^\]]*\]/g, "");
      addUse(uses, `${m.map.nodeOf(address)} ${name}`, use);
    }
    const spent = Object.entries(costs).map(([name, all]) => [
      name,
      all - (costsBefore[name] ?? 0),
    ]);
    const ran = this.counters.filter(([counter]) => this.ran.has(counter));
    const lines = ran.flatMap(([counter, near]) => (near >= 1 ? m.model.lines[counter] : []));
    return {
      lines,
      nearby: ran.length > 0,
      uses,
      saves: this.saves,
      steps,
      processes: this.movers.size,
      costs: Object.fromEntries(spent),
      nodes,
    };
  }
}

export function addUse<Key>(uses: Map<Key, Use>, key: Key, { writes, nearness }: Use): void {
  const known = uses.get(key);
  if (!known) uses.set(key, { writes, nearness });
  else
    Object.assign(known, {
      writes: known.writes || writes,
      nearness: Math.max(known.nearness, nearness),
    });
}

/** Each phase is a range of the scenario's steps, whose end is exclusive. They are in order. */
export function probe(
  model: CompiledModel,
  program: Program,
  aim: Aim,
  ranges: [start: number, end: number][],
): Run {
  const [changed, around, callers] = [aim.lines, aim.around, aim.callers].map(
    (lines) => new Set(lines),
  );
  const counters = model.lines.flatMap((line, counter): [number, number][] =>
    changed.has(line)
      ? [[counter, 3]]
      : around.has(line)
        ? [[counter, 1]]
        : callers.has(line)
          ? [[counter, 0.3]]
          : [],
  );
  const functions = new Set(aim.functions);
  const sites = model.sites.map((site) =>
    functions.has(site.function) ? (changed.has(`${site.file}:${site.line}`) ? 3 : 1) : 0,
  );
  const machine = new Machine(model, program);
  const recorder = new Recorder(machine, false);
  const phases: Phase[] = [];
  let watch: Watch | null = null;
  const reach = (step: number): void => {
    for (let range; (range = ranges.at(phases.length)) && step >= range[0]; watch = null) {
      watch ??= new Watch(machine, counters, sites, { ...recorder.costs });
      if (step < range[1]) return;
      phases.push(watch.end(recorder.observations()));
    }
  };
  const script = new Script(machine, {
    move: (process, choice): boolean =>
      watch && machine.canMove(process)
        ? watch.move(process, () => recorder.move(process, choice))
        : !watch && recorder.move(process, choice),
    operation: (index, operation): void => {
      reach(operation.step);
      recorder.operation(index, operation);
    },
  });
  script.setUp();
  recorder.start();
  while (script.advance()) script.settle();
  recorder.holds.noteWhoIsBlocked();
  reach(Infinity);
  const stopped = machine.halted !== null && !machine.haltedByBreach;
  return {
    ...recorder.observations(),
    violations: recorder.violations,
    warnings: recorder.warnings,
    gaps: stopped ? [machine.halted!] : [],
    doubts: stopped ? [] : gapsOf({ machine, recorder, moveStarts: [] }),
    unjudged: Object.fromEntries(recorder.unjudged),
    covered: coveredLines(machine),
    phases,
  };
}
