import { defineStore } from "pinia";
import { ref } from "vue";
import { messageOf } from "./format";

export interface Notice {
  id: number;
  title: string;
  detail: string;
  /** Failures stay until they are dismissed. */
  failure: boolean;
}

export const useNotices = defineStore("notices", () => {
  const all = ref<Notice[]>([]);
  let lastId = 0;

  function add(title: string, detail: string, failure: boolean): void {
    const others = all.value.filter((notice) => notice.title !== title || notice.detail !== detail);
    all.value = [...others.slice(-3), { id: ++lastId, title, detail, failure }];
  }

  function tell(title: string, detail = ""): void {
    add(title, detail, false);
  }

  function fail(title: string, error: unknown): void {
    add(title, messageOf(error), true);
  }

  /** Resolves to undefined if the action fails, after saying why. */
  async function attempt<T>(title: string, action: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await action();
    } catch (error) {
      fail(title, error);
      return undefined;
    }
  }

  function dismiss(id: number): void {
    all.value = all.value.filter((notice) => notice.id !== id);
  }

  return { all, tell, fail, attempt, dismiss };
});
