import { type Diagnostic, InputError } from "../core/diagnostics";

/** A name that this build lacks. It is bad input, unless another build has it. */
export class MissingName extends InputError {
  constructor(
    diagnostic: Diagnostic,
    /** What a server says to it. */
    readonly answer: { code: string; message: string },
    readonly setting: string | null = null,
  ) {
    super([diagnostic]);
  }
}
