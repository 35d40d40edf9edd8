import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import type { Task } from '../task';

/** One remote procedure: its parameters, its result, and the updates that it may send while it runs. */
export interface Method<Params = void, Result = void, Update = never> {
  params: Params;
  result: Result;
  update: Update;
}

export type Api<Self> = { [Name in keyof Self]: Method<unknown, unknown, unknown> };

export type Handlers<Methods extends Api<Methods>> = {
  [Name in keyof Methods]: (
    params: Methods[Name]['params'],
    task: Task<Methods[Name]['update']>,
  ) => Methods[Name]['result'] | Promise<Methods[Name]['result']>;
};

export interface CallOptions<Update> {
  signal?: AbortSignal;
  report?(update: Update): void;
}

export type Caller<Methods extends Api<Methods>> = <Name extends keyof Methods & string>(
  method: Name,
  params: Methods[Name]['params'],
  options?: CallOptions<Methods[Name]['update']>,
) => Promise<Methods[Name]['result']>;

export type RpcMessage =
  | { type: 'call'; id: number; method: string; value: unknown }
  | { type: 'update' | 'result'; id: number; value: unknown }
  | { type: 'failure'; id: number; value: Diagnostic }
  | { type: 'cancel'; id: number };

/** `signal` is aborted when the other side no longer wants the message. */
export type Send = (message: RpcMessage, signal?: AbortSignal) => void | Promise<void>;

export type Dispatch = (method: string, params: unknown, task: Task<unknown>) => unknown;

interface PendingCall {
  resolve(value: unknown): void;
  reject(error: unknown): void;
  report?(update: unknown): void;
}

export function dispatchTo(handlers: object): Dispatch {
  return (method, params, task) => {
    if (!Object.hasOwn(handlers, method)) throw new Error(`No method named ${method}`);
    return (handlers as Record<string, (params: unknown, task: Task<unknown>) => unknown>)[method](params, task);
  };
}

/** One end of a two-way channel. Every call ends in a result or an AssetError, and can be cancelled. */
export class Peer<Remote extends Api<Remote>> {
  // A reloaded page is a new peer on an old channel: a random start keeps late replies from matching its calls.
  private nextId = Math.floor(Math.random() * 2 ** 40);
  private readonly pending = new Map<number, PendingCall>();
  private readonly running = new Map<number, AbortController>();

  constructor(
    private readonly send: Send,
    private readonly dispatch: Dispatch,
  ) {}

  readonly call: Caller<Remote> = async (method, params, options = {}) => {
    const { signal } = options;
    signal?.throwIfAborted();
    const id = this.nextId++;
    const cancel = (): void => {
      this.pending.get(id)?.reject(signal?.reason);
      void this.send({ type: 'cancel', id });
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.pending.set(id, { resolve, reject, report: (update) => options.report?.(update) });
        Promise.resolve(this.send({ type: 'call', id, method, value: params })).catch(reject);
      });
    } finally {
      this.pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  };

  receive(message: RpcMessage): void {
    switch (message.type) {
      case 'call':
        return void this.answer(message.id, message.method, message.value);
      case 'cancel':
        return this.running.get(message.id)?.abort();
      case 'update':
        return this.pending.get(message.id)?.report?.(message.value);
      case 'result':
        return this.pending.get(message.id)?.resolve(message.value);
      case 'failure':
        return this.pending.get(message.id)?.reject(new AssetError(message.value.message, message.value));
    }
  }

  /** The other side is gone: fails the calls that wait for it, and cancels the work that it asked for. */
  disconnect(reason: Error): void {
    for (const call of this.pending.values()) call.reject(reason);
    for (const controller of this.running.values()) controller.abort();
  }

  private async answer(id: number, method: string, params: unknown): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    this.running.set(id, controller);
    try {
      const report = (value: unknown): void => void this.send({ type: 'update', id, value }, signal);
      const value = await this.dispatch(method, params, { signal, report });
      if (!signal.aborted) await this.send({ type: 'result', id, value }, signal);
    } catch (error) {
      if (!signal.aborted) await this.send({ type: 'failure', id, value: toDiagnostic(error) });
    } finally {
      this.running.delete(id);
    }
  }
}
