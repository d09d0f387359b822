// What the kernel asks of the engine. `StepHost` and `SearchHost` in `../explore/kernel.ts` describe each.
import { Step } from "./steps";

export declare function learnStep(actor: i32, choice: i32): Step;
export declare function probe(process: i32): bool;
export declare function actionOf(footprint: i32): i32;

export declare function recall(high: i32, low: i32, future: usize): bool;
export declare function finish(high: i32, low: i32, future: usize, words: i32): void;
export declare function markFinished(successors: usize, count: i32): void;
export declare function notePolling(): void;
export declare function waitsForScript(): bool;

export declare function improves(high: i32, low: i32, preemptionsLeft: i32): bool;
