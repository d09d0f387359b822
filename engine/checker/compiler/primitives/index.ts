import { lockPrimitives } from "./locks";
import { memoryPrimitives } from "./memory";
import type { Primitive } from "./primitive";
import { processPrimitives } from "./processes";
import { reportPrimitives } from "./reports";
import { waitPrimitives } from "./waits";

/** The functions of prelude.d.ts. */
export const primitives = new Map<string, Primitive>(
  Object.entries({
    ...memoryPrimitives,
    ...lockPrimitives,
    ...waitPrimitives,
    ...processPrimitives,
    ...reportPrimitives,
  }),
);
