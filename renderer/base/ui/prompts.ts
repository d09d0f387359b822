import { defineStore } from "pinia";
import { shallowRef, type Component } from "vue";

export interface Question {
  title: string;
  message: string;
  /** The first is the default. Cancel is added. */
  answers: string[];
}

export interface PickItem<T = unknown> {
  label: string;
  value: T;
  detail?: string;
  /** Shown at the right: a shortcut, or what kind of thing this is. */
  hint?: string;
  icon?: Component;
}

export interface Pick<T = unknown> {
  title: string;
  placeholder: string;
  /** A list is filtered by what the user types; a function does its own filtering. */
  items: PickItem<T>[] | ((query: string) => PickItem<T>[]);
}

type Pending<T, Answer> = T & { settle(answer: Answer | null): void };

/** Modal questions, as promises that give null when the user cancels. */
export const usePrompts = defineStore("prompts", () => {
  const question = shallowRef<Pending<Question, string> | null>(null);
  const picking = shallowRef<Pending<Pick, unknown> | null>(null);

  function ask(asked: Question): Promise<string | null> {
    question.value?.settle(null);
    return new Promise((resolve) => {
      const settle = (answer: string | null): void => {
        question.value = null;
        resolve(answer);
      };
      question.value = { ...asked, settle };
    });
  }

  function pick<T>(offered: Pick<T>): Promise<T | null> {
    picking.value?.settle(null);
    return new Promise((resolve) => {
      const settle = (value: unknown): void => {
        picking.value = null;
        // The dialog first hands the focus back, so that whatever follows may take it.
        setTimeout(() => resolve(value as T | null));
      };
      picking.value = { ...offered, settle };
    });
  }

  return { question, picking, ask, pick };
});
