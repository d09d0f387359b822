import type { EngineExit, EngineHost } from "./host";
import { createSignal } from "./signal";

export interface RunningEngine {
  post(message: unknown): void;
  end(): void;
}

export type StartEngine = (receive: (message: unknown) => void, died: () => void) => RunningEngine;

/** Keeps one engine going, and never passes on what an ended one still says. */
export function superviseEngine(start: StartEngine): EngineHost {
  const messages = createSignal<unknown>();
  const exits = createSignal<EngineExit>();
  let current: RunningEngine | undefined;

  function running(): RunningEngine {
    if (current) return current;
    const engine: RunningEngine = start(
      (message) => engine === current && messages.emit(message),
      () => engine === current && end("crashed"),
    );
    return (current = engine);
  }

  function end(reason: EngineExit): void {
    current?.end();
    current = undefined;
    // After a crash the next request starts one, so that an engine that cannot start does not spin.
    if (reason === "stopped") running();
    exits.emit(reason);
  }

  return {
    post: (message) => running().post(message),
    restart: () => end("stopped"),
    onMessage: messages.on,
    onExit: exits.on,
  };
}

export function enginesByName(
  starter: (name: string) => StartEngine,
): (name: string) => EngineHost {
  const engines = new Map<string, EngineHost>();
  return (name) => {
    const engine = engines.get(name) ?? superviseEngine(starter(name));
    engines.set(name, engine);
    return engine;
  };
}
