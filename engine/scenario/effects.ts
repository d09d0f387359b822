// What each step means. The model, replay and TAP each perform these effects, and none of them
// looks at a step's kind, so that a step cannot mean different things to them.

import type { NodeStep, PauseStep, SavesStep, StartStep, Step } from "./scenario";

type Place = Pick<Step, "node" | "range" | "text">;

/** Steps that stand for other effects. Any other is its own effect. */
type Compound = NodeStep | StartStep | SavesStep | PauseStep;

export type Effect =
  | Exclude<Step, Compound>
  | (Place &
      (
        | { kind: "shutdown"; mode: "fast" | "immediate" }
        | { kind: "startup" }
        /** The node, which is down, becomes a standby that streams through a slot on `upstream`. */
        | { kind: "follow"; upstream: string }
        /** While it is down, nothing passes on any of the node's connections to its upstream, old or new. */
        | { kind: "link"; up: boolean }
        /** A stale state.tmp comes or goes. */
        | { kind: "saves"; slot: string; failing: boolean }
        | { kind: "reading"; client: string; paused: boolean }
      ));

export type EffectOf<Kind extends Effect["kind"]> = Effect & { kind: Kind };

/** One way to perform every effect. A missing one is a type error. */
export type Performer<Context, Result, Kind extends Effect["kind"] = Effect["kind"]> = {
  [K in Kind]: (effect: EffectOf<K>, context: Context) => Result;
};

const at = ({ node, range, text }: Step): Place => ({ node, range, text });
const itself = (step: Exclude<Step, Compound>): Effect[] => [step];
const startup = (step: Step): Effect => ({ ...at(step), kind: "startup" });
const shutdown = (step: Step, mode: "fast" | "immediate"): Effect => ({
  ...at(step),
  kind: "shutdown",
  mode,
});

const STEPS: { [K in Step["kind"]]: (step: Step & { kind: K }) => Effect[] } = {
  sql: itself,
  write_wal: itself,
  set: itself,
  pass_time: itself,
  crash: (step) => [shutdown(step, "immediate"), startup(step)],
  restart: (step) => [shutdown(step, "fast"), startup(step)],
  stop: (step) => [shutdown(step, "fast")],
  start: (step) =>
    step.follows === null
      ? [startup(step)]
      : [
          shutdown(step, "fast"),
          { ...at(step), kind: "follow", upstream: step.follows },
          startup(step),
        ],
  partition: (step) => [{ ...at(step), kind: "link", up: false }],
  heal: (step) => [{ ...at(step), kind: "link", up: true }],
  fail_saves: (step) => [{ ...step, kind: "saves", failing: true }],
  allow_saves: (step) => [{ ...step, kind: "saves", failing: false }],
  connect: itself,
  ack: itself,
  pause: (step) => [{ ...step, kind: "reading", paused: true }],
  resume: (step) => [{ ...step, kind: "reading", paused: false }],
  disconnect: itself,
  hold: itself,
  fail: itself,
  release: itself,
  check: itself,
  schedule: itself,
  race: itself,
};

export function effectsOf(step: Step): Effect[] {
  return (STEPS[step.kind] as (step: Step) => Effect[])(step);
}

export function perform<Context, Result, Kind extends Effect["kind"]>(
  performer: Performer<Context, Result, Kind>,
  effect: EffectOf<NoInfer<Kind>>,
  context: Context,
): Result {
  const way = performer[effect.kind as Kind] as (effect: Effect, context: Context) => Result;
  return way(effect, context);
}
