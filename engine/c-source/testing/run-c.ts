// Runs C of our own, in a tree that has nothing else.
import { runProgram } from "../../checker/run/run";
import type { Program } from "../../core/program";
import type { RunResult } from "../../core/result";
import { call } from "../../scenario/bind/calls";
import { prepare } from "../../scenario/prepare";
import { assets } from "../../service/testing";
import { LANDMARK, memorySource } from "../tree/source";
import { Tree } from "../tree/tree-builds";

const REST = [
  { name: "configure.ac", text: "AC_INIT([PostgreSQL], [18.6], [], [], [])\n" },
  {
    name: "src/include/catalog/pg_proc.dat",
    text: "[\n{ oid => '1', proname => 'probe', prorettype => 'void', proargtypes => '', prosrc => 'probe' },\n]\n",
  },
];

/** Calls `probe(PG_FUNCTION_ARGS)` in a process of its own. The log has what it reports. */
export async function runC(text: string): Promise<RunResult> {
  const tree = new Tree(memorySource([{ name: LANDMARK, text }, ...REST]));
  const scenario = { name: "probe.yaml", text: "steps: [SELECT probe()]" };
  const { build, program } = await prepare({ scenario, build: "tree" }, { ...assets, tree });
  const command = program.commands.find((each) => each.text === "SELECT probe()")!;
  const calls = command.calls.filter((each) => each.function.endsWith("probe"));
  const alone: Program = {
    ...program,
    processes: [{ ...program.processes[0], entry: call("ExternalProcessMain") }],
    commands: [{ process: 0, calls, text: null, range: null }],
    setup: [],
    operations: [{ kind: "submit", command: 0, step: 0, range: command.range! }],
    observers: undefined,
  };
  return runProgram(build, alone, { detailed: false });
}
