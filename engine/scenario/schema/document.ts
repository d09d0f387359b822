import * as z from "zod";
import type { WrittenStep } from "./steps";
import { anyStep, oneOrMore, optional, settings, text, whole } from "./values";

// The one description of the format. It validates files, and its JSON Schema form drives error
// messages, completion, hover and the manual.

export const document = z.strictObject({
  format: optional(whole(1, 1), "The version of this format."),
  title: optional(
    text().nullable(),
    "One line that says what happens. The file's name by default.",
  ),
  about: optional(text().nullable(), "Free text."),
  source: optional(text().nullable(), "A link, a thread's subject or a commit."),
  compare: optional(
    z.union([text("build"), z.array(text("build")), z.null()]),
    "The builds to show side by side. The first is the default.",
  ),
  nodes: optional(
    z
      .record(
        z.string(),
        settings({
          follows: optional(
            text("node"),
            "Makes it a caught-up hot standby of that node, streaming through a physical slot of its own name.",
          ),
        }).nullable(),
      )
      .nullable(),
    "The servers, with their settings. By default there is one, `primary`.",
  ),
  steps: z.array(anyStep).describe("What happens, in order."),
  expect: optional(
    z.record(z.string().meta({ subject: "build" }), oneOrMore(text("outcome"))).nullable(),
    "For each build, `holds`, `violated`, `incomplete`, or invariants that are violated. `slotlab test` checks it.",
  ),
});

/** A scenario as it stands in a file. */
export type ScenarioDocument = Omit<z.input<typeof document>, "steps"> & { steps: WrittenStep[] };
