import * as z from "zod";
import { importTranscript as convert } from "../../scenario/transcript/import-transcript";
import { sourceFile, type Handler } from "../handler";

export const importTranscript: Handler<"importTranscript"> = {
  params: z.object({
    file: sourceFile,
    into: z.object({ text: z.string(), line: z.int().positive() }).optional(),
  }),
  handle: ({ file, into }) => convert(file, into),
};
