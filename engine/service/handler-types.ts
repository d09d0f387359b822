import type { Assets } from "../core/assets";
import type { Method, ParamsOf, ProgressOf, ResultOf } from "./protocol";

/** What a zod schema offers. Naming zod here would make the package's declarations depend on it. */
interface Validator<T> {
  safeParse(
    value: unknown,
  ):
    | { success: true; data: T }
    | { success: false; error: { issues: { message: string; path: PropertyKey[] }[] } };
}

export interface Context<M extends Method> {
  assets: Assets;
  report(progress: ProgressOf<M>): void;
}

export interface Handler<M extends Method> {
  params: Validator<ParamsOf<M>>;
  handle(params: ParamsOf<M>, context: Context<M>): ResultOf<M> | Promise<ResultOf<M>>;
}
