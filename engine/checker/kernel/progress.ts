/** Whether the present search is over. */
export let done: bool = false;
let transitions: i32 = 0;

export function begin(): void {
  done = false;
}

export function halt(): void {
  done = true;
}

export function countTransitions(count: i32): void {
  transitions += count;
}

/** Those since the last call. */
export function takeTransitions(): i32 {
  const count = transitions;
  transitions = 0;
  return count;
}
