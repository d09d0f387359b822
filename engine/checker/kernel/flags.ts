// The engine sets these and the kernel tests them, so this file has to suit both compilers.

// Of a pose.
/** The process may have to wait here, or be held. Otherwise it can move. */
export const MAY_WAIT = 1;
/** Its next step would spend a fault, which no schedule has to do. */
export const AWAITS_FAULT = 2;
/** A switch to another process is no preemption here. */
export const RESTS = 4;

// Of a step.
/** It spends a fault. */
export const OPTIONAL = 1;
/** The state after it has no successors. */
export const DEAD_END = 2;
/** Its inputs are not known, so it is good for this state alone. It may move several processes. */
export const ONE_OFF = 4;
