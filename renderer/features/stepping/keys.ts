/** They work while the list of processes has the focus. */
export const STEPPING_KEYS = {
  step: { title: "One step", key: "Right" },
  finish: { title: "Run until it waits", key: "Enter" },
  runTo: { title: "Run to a function", key: "T" },
  undo: { title: "Undo a move", key: "Left" },
} as const;

export type SteppingAction = keyof typeof STEPPING_KEYS;

export function actionForKey({ key }: KeyboardEvent): SteppingAction | undefined {
  const pressed = key.replace("Arrow", "").toLowerCase();
  return (Object.keys(STEPPING_KEYS) as SteppingAction[]).find(
    (action) => STEPPING_KEYS[action].key.toLowerCase() === pressed,
  );
}
