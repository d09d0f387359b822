export { ReplayError } from "../replay/errors";
export { replayHandler } from "./handlers/replay";
export { replay } from "../replay/replay";
export type { ReplayResult } from "../replay/report";
