// The inner loops of the searches, in AssemblyScript. They know the model only by the steps that the
// host has run for them. `../explore/kernel.ts` is the other side.
export { addAction, addKiller, addRival, forgetActions } from "./actions";
export { addPause, beginBounded, boundCutsOff, runBounded } from "./bounded-search";
export { back, canMove, recordAt, rewind, take, takeLowestDepth, pathLength } from "./path";
export { halt, takeTransitions } from "./progress";
export { future } from "./reduction";
export { beginSearch, metUnfairCycle, runSearch, takeUnstored, unfinished } from "./search";
export { addMover } from "./seeds";
export { handover, prepareState, setPose, view } from "./state";
export { walk } from "./walk";
export { addLock, addPose, addStep, alsoMoves, forgetSteps, setEffect } from "./steps";
