// Usage: search-model.cjs ROOT small|large reduced|raw THREADS. One search in a process of its own.
import { searchThreads } from "../cli/threads";
import { exploreProgram } from "../checker/explore/explore";
import { loadReserveWal, type Size } from "./reserve-wal";

const [root, size, mode, threads] = process.argv.slice(2);
const { build, program } = loadReserveWal(root, size as Size);
const { verdict, stats } = exploreProgram(build, program, {
  reductions: mode === "reduced",
  threads: searchThreads(__dirname, Number(threads)),
}).result;
console.log(JSON.stringify({ verdict, stats }));
