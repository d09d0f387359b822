import { shallowRef, watchEffect, type ShallowRef } from "vue";
import { messageOf } from "./format";

export interface RequestState<T> {
  /** The last answer stays while the next is on its way. */
  answer: ShallowRef<T | null>;
  failure: ShallowRef<string | null>;
  pending: ShallowRef<boolean>;
}

/** Asks again whenever what `request` reads before its first `await` changes. */
export function useRequest<T>(request: (outdated: AbortSignal) => Promise<T>): RequestState<T> {
  const answer = shallowRef<T | null>(null);
  const failure = shallowRef<string | null>(null);
  const pending = shallowRef(true);
  watchEffect(async (onCleanup) => {
    const outdated = new AbortController();
    onCleanup(() => outdated.abort());
    pending.value = true;
    const settled = await request(outdated.signal).then(
      (value) => ({ value, cause: null }),
      (error: unknown) => ({ value: null, cause: messageOf(error) }),
    );
    if (outdated.signal.aborted) return;
    [answer.value, failure.value, pending.value] = [settled.value, settled.cause, false];
  });
  return { answer, failure, pending };
}
