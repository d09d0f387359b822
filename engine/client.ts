/** The light entry, for user interfaces: it pulls in neither the compiler nor the SQL parser. */
export type * from "./core/assets";
export * from "./core/build";
export * from "./core/diagnostics";
export { defaultLimits } from "./checker/explore/budget";
export type * from "./core/result";
export type * from "./core/trace";
export * from "./service/client";
export * from "./service/protocol";
export { C_PATCH_EXTENSIONS, isCPatchName, isTreeName, parseTreeName } from "./builds/tree-name";
export { isTranscript } from "./scenario/transcript/prompt";
export { decodeText } from "./core/decode-text";
