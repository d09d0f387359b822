// Patches of the first release carry calls of the invariants in PostgreSQL's functions. Events have
// replaced those calls, so they are cut from both texts of a section before it is merged.

import { LineEditor, type TracedLine } from "./line-editor";
import { childrenOf, type Node } from "../syntax/ast";
import { parse } from "../syntax/parse";

const RETIRED_CALLS = new Set(
  `BeginDelivery ConsumerAcknowledged ConsumerReceived ExcuseFailure JudgeBlockedSave JudgeCopy
  JudgeDelivery JudgeExit JudgeFailedCheckpoint JudgeIdleProcess JudgeInvalidation JudgeNoSlotOwned
  JudgePositions JudgePostmasterExit JudgeReservation JudgeRestoredSlots JudgeRowsRetained
  JudgeSignalTarget JudgeSlotAccess JudgeSlotUse JudgeSyncReady JudgeSyncedSlot
  JudgeSyncedSlotsAtPromotion JudgeVacuumHorizon JudgeWalFreed JudgeWalLevelRetained JudgeWalRemoval
  NoteCheckpointBegun NoteFailover NoteNewConsumer NotePositionsAtShutdown NoteReportedPosition
  NoteSlotAdvanced NoteSlotsAtStop NoteSyncedConsumer NoteWalCutoff NoteWalGivenUp StartSlotHistory
  WarnOfDiskImagesWithoutRows WarnOfDiskImagesWithoutWal WarnOfDueCheckpoint
  WarnOfMisleadingWalStatus WarnOfMissedWakeup WarnOfStaleMinimum WarnOfStaleXmin
  WarnOfUnsavedInvalidation`.split(/\s+/),
);
const MENTIONS_CALL = new RegExp(`\\b(?:${[...RETIRED_CALLS].join("|")}|clear)\\(`);

/** What only served those calls. */
const OLD_POSITIONS = ["const old = local<SlotPositions>();", "GetSlotPositions(slot, old);"];

function hasEffect(node: Node): boolean {
  return /^(Call|Assignment|Update)Expression$/.test(node.type) || childrenOf(node).some(hasEffect);
}

function isRetired(node: Node, kept: string[]): boolean {
  if (node.type === "IfStatement") {
    const { test, consequent, alternate } = node;
    const body = consequent.type === "BlockStatement" ? consequent.body : [consequent];
    const onlyCalls = body.length > 0 && body.every((inner) => isRetired(inner, kept));
    return onlyCalls && !alternate && !hasEffect(test);
  }
  if (node.type !== "ExpressionStatement" || node.expression.type !== "CallExpression")
    return false;
  const { callee, arguments: args } = node.expression;
  if (callee.type !== "Identifier" || kept.includes(callee.name)) return false;
  if (callee.name === "clear") return args[0]?.type === "Identifier" && args[0].name === "delivery";
  return RETIRED_CALLS.has(callee.name);
}

function cutCalls(lines: TracedLine[], kept: string[]): TracedLine[] {
  const text = lines.map((line) => line.text).join("\n");
  if (!MENTIONS_CALL.test(text)) return lines;
  const excerpt = { file: "", firstLine: 1, text };
  const editor = new LineEditor(excerpt);
  let found = false;
  const pending: Node[] = [parse(excerpt)];
  for (let parent; (parent = pending.pop());) {
    const isList = parent.type === "BlockStatement" || parent.type === "SwitchCase";
    for (const node of childrenOf(parent)) {
      if (!isRetired(node, kept)) pending.push(node);
      else {
        editor.cut(node.start, node.end, isList ? "" : "{}");
        found = true;
      }
    }
  }
  if (!found) return lines;
  const cut = editor.finish().map(({ text, line, shift }) => ({
    text,
    line: lines[line - 1].line,
    shift: shift + lines[line - 1].shift,
  }));
  return withoutEmptyBranches(withoutOldPositions(cut));
}

function withoutOldPositions(lines: TracedLine[]): TracedLine[] {
  const others = lines.filter(({ text }) => !OLD_POSITIONS.includes(text.trim()));
  return others.some(({ text }) => /\bold\b/.test(text.split("//")[0])) ? lines : others;
}

/** `if (F(x)) {} else {` becomes `if (!F(x)) {`. */
function withoutEmptyBranches(lines: TracedLine[]): TracedLine[] {
  const isEmpty = (index: number): boolean =>
    /^\s*if \(\w+\([^()]*\)\) \{$/.test(lines[index]?.text ?? "") &&
    lines[index + 1]?.text.trim() === "} else {";
  return lines.flatMap((line, index) => {
    if (isEmpty(index - 1)) return [];
    return isEmpty(index) ? [{ ...line, text: line.text.replace("if (", "if (!") }] : [line];
  });
}

/**
 * An excuse that the patch itself adds is part of what it says. It stays, and marks the patch as one
 * that alters the checks.
 */
export function migrateSection(
  base: TracedLine[],
  next: TracedLine[],
): { base: TracedLine[]; next: TracedLine[] } {
  const excuses = (lines: TracedLine[]): number =>
    lines.filter(({ text }) => text.includes("ExcuseFailure()")).length;
  const kept = excuses(next) > excuses(base) ? ["ExcuseFailure"] : [];
  return { base: cutCalls(base, kept), next: cutCalls(next, kept) };
}
