// Promises that end with an AbortSignal.

import { setMaxListeners } from "node:events";

/** A timer of over 24 days would fire at once. */
export const LONGEST_TIMER_MS = 86_400_000;

/** A controller whose signal any number of calls may watch. */
export function sharedController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

/** Settles as `promise` does, or rejects with the signal's reason if that comes first. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Waits for nothing but the signal. */
export function untilAborted(signal: AbortSignal): Promise<never> {
  return unlessAborted(new Promise(() => {}), signal);
}

export interface Deferred<T> {
  promise: Promise<T>;
  resolve(value: T): void;
  reject(error: unknown): void;
}

export function deferred<T = void>(): Deferred<T> {
  const made = {} as Deferred<T>;
  made.promise = new Promise((resolve, reject) => Object.assign(made, { resolve, reject }));
  return made;
}

/** Waits for `promise`, but for no longer than `ms`. Resolves to whether it settled. */
export async function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  const { promise: decided, resolve } = deferred<boolean>();
  const timer = setTimeout(resolve, ms, false);
  const settled = () => resolve(true);
  promise.then(settled, settled);
  return decided.finally(() => clearTimeout(timer));
}
