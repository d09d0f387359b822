import { Records } from "./lists";

/** How the states with one control state have tended to behave. A wrong guess costs time and nothing else. */
@unmanaged
export class Habit {
  control: i32;
  /** One more than the process to move first, or 0. */
  seed: u16;
  /** Whether no other process is expected to follow it. */
  alone: u8;
  /** Rises while no schedules part or join here. */
  quiet: i8;
}

const BITS = 17;
const habits = new Records<Habit>();

/** Beyond this, its states are neither looked up nor stored. */
const MOST_QUIET = 2;

export function prepareHabits(): void {
  habits.reserve(1 << BITS);
}

export function habitOf(control: i32): Habit {
  const habit = habits.at(control >>> (32 - BITS));
  if (habit.control !== control) {
    habit.control = control;
    habit.seed = habit.alone = habit.quiet = 0;
  }
  return habit;
}

/**
 * Most states have one way in and one way out, and to pass one again is cheaper than to wait for the
 * table's memory. One state in 64 is stored regardless, so that no repeat is long.
 */
export function isWorthStoring(habit: Habit, hash: i32): bool {
  return habit.quiet < MOST_QUIET || hash >>> 26 === 0;
}

export function noteQuiet(habit: Habit): void {
  if (habit.quiet < MOST_QUIET) habit.quiet++;
}

export function noteJunction(habit: Habit): void {
  if (habit.quiet > i8.MIN_VALUE) habit.quiet--;
}
