import type { FunctionBuilder } from "./builder";
import { orderBlocks, type Exit, type Site } from "./graph";
import { Jumps } from "./jumps";
import { dropUnusedValues, findLiveVariables, variablesIn } from "./liveness";
import { PAUSED, RAISED } from "./vocabulary";

export interface EmittedFunction {
  code: string;
  /** Whether a caller has to look at `m.signal`, and whether it has to be resumable. */
  signals: boolean;
  suspends: boolean;
  /** Stack words that it and its callees can need. */
  depth: number;
  /** Per parameter. */
  usesParameter: boolean[];
}

/**
 * A function runs on JavaScript variables and calls its callees directly. Only when the process is
 * suspended does each active function write its live variables to its frame in the state. Resuming
 * enters the innermost function alone, and the machine resumes a caller when that has returned.
 */
export function emitFunction(id: number, builder: FunctionBuilder): EmittedFunction {
  const blocks = orderBlocks(builder.entry);
  const used = dropUnusedValues(blocks, builder.variableCount);
  const suspends = blocks.some(({ exit }) => exit && "site" in exit && exit.site);
  if (suspends) findLiveVariables(blocks, builder.variableCount);
  const jumps = new Jumps();
  let depth = 0;

  /** Lays out the site's frame, and returns the code that fills it. */
  function frame(site: Site, saved: number[], afterLoading: string): string {
    site.frameSize = saved.length + 1;
    site.functionId = id;
    let [loads, stores] = ["", ""];
    for (let i = 0; i < saved.length; i++) {
      loads += `v${saved[i]}=S[fp+${i}];`;
      stores += `m.store(fp+${i},v${saved[i]});`;
    }
    site.resumeCase = jumps.addEntry(loads + afterLoading);
    return `${stores}m.store(fp+${saved.length},${site.id});`;
  }

  function call(exit: Extract<Exit, { kind: "call" }>, at: number): string {
    const { site, defines, handler } = exit;
    const assign = defines === null ? "" : `v${defines}=`;
    const whenRaised = (from: number): string =>
      `if(m.signal===${RAISED}){m.signal=0;${jumps.goTo(from, handler)}}`;
    if (!site) return `${assign}${exit.code};if(m.signal!==0){${whenRaised(at)}return 0}`;
    const saved = [...new Set(exit.next.live.concat(handler.live))].filter((v) => v !== defines);
    const save = frame(
      site,
      saved,
      `${assign && `${assign}m.result;`}${whenRaised(-1)}${jumps.goTo(-1, exit.next)}`,
    );
    depth = Math.max(depth, site.frameSize + exit.calleeDepth);
    const code = exit.code.replace("TOP", `fp+${site.frameSize}`);
    return `${assign}${code};if(m.signal!==0){${whenRaised(at)}if(m.signal===${PAUSED}){${save}}return 0}`;
  }

  function exitCode(exit: Exit, at: number): string {
    switch (exit.kind) {
      case "jump":
        return jumps.continueAt(at, exit.to);
      case "return":
        return `return ${exit.value};`;
      case "branch":
        return jumps.follows(at, exit.whenTrue)
          ? `if(!(${exit.condition})){${jumps.goTo(at, exit.whenFalse)}}`
          : `if(${exit.condition}){${jumps.goTo(at, exit.whenTrue)}}${jumps.continueAt(at, exit.whenFalse)}`;
      case "call":
        return call(exit, at) + jumps.continueAt(at, exit.next);
      case "pause": {
        const { site, condition, lock, next } = exit;
        // A fixed address says no more than the site does. One that is not used must not enter the state.
        const parts = variablesIn(exit.subject ?? "");
        const varies = parts.length > 0 && parts.every((part) => next.live.includes(part));
        const plain = varies ? `m.pauseAtLoad(${site.id},${exit.subject})` : `m.pause(${site.id})`;
        const save = frame(site, next.live, `${plain};${jumps.goTo(-1, next)}`);
        depth = Math.max(depth, site.frameSize);
        const pause = lock ? `m.pauseAtLock(${site.id},${lock})` : plain;
        const test = condition ? `${condition}&&${pause}` : pause;
        return `if(${test}){${save}m.top=fp+${site.frameSize};return 0}${jumps.continueAt(at, next)}`;
      }
    }
  }

  const bodies = blocks.map(({ statements, exit }, i) => {
    let text = "";
    for (const { defines, code } of statements)
      text += defines === null ? `${code};` : `v${defines}=${code};`;
    return text + exitCode(exit!, i);
  });
  const variables = Array.from({ length: builder.variableCount }, (_, i) => `v${i}`);
  const parameters = ["pc", "fp", ...variables.splice(0, builder.parameterCount)];
  const declarations = variables.length > 0 ? `var ${variables.join("=0,")}=0;` : "";
  return {
    code: `function f${id}(${parameters.join(",")}){${declarations}${jumps.join(bodies)}}`,
    signals: suspends || blocks.some(({ exit }) => exit?.kind === "call"),
    suspends,
    usesParameter: parameters.slice(2).map((_, variable) => used[variable] !== 0),
    depth,
  };
}
