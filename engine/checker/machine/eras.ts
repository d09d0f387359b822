// One control word counts, for each node, its resets since the race began. What a process of the node
// does in one era can never meet what anyone does in a later one.

const BITS = 2;
/** Further resets are not counted, so that a node that fails for ever comes back to a known state. */
const LAST_ERA = 3;
const MOST_NODES = 15;

export function eraOf(eras: number, node: number): number {
  return node < MOST_NODES ? (eras >> (BITS * node)) & LAST_ERA : LAST_ERA;
}

export function afterReset(eras: number, node: number): number {
  return eraOf(eras, node) === LAST_ERA ? eras : eras + (1 << (BITS * node));
}
