// Between host and webview, one large message holds up every other call to the window. So large typed arrays are
// taken out of a message, sent ahead of it in pieces, and put back on the other side.
import { type ArrayType, arrayTypeOf, bytesOf, mapDeep, tightCopy, viewAs } from './arrays';
import type { RpcMessage, Send } from './peer';

const PIECE_BYTES = 2 << 20;

/** Stands in a message for an array that travels in pieces. */
interface ArrayToken {
  piecesOf: number;
  arrayType: ArrayType;
}

export type WireMessage =
  | RpcMessage
  | { type: 'piece'; array: number; byteLength: number; byteOffset: number; bytes: Uint8Array }
  | { type: 'discard'; arrays: number[] };

/** `post` should resolve once the message has left, which paces the pieces. */
export function sendInPieces(post: (message: WireMessage) => unknown): Send {
  let nextArray = 0;
  return async (message, signal) => {
    const large = new Map<number, Uint8Array>();
    let inlineBytes = 0;
    const light = mapDeep(message, (object): ArrayToken | ArrayBufferView | undefined => {
      if (!ArrayBuffer.isView(object)) return undefined;
      if (inlineBytes + object.byteLength <= PIECE_BYTES) {
        inlineBytes += object.byteLength;
        return tightCopy(object);
      }
      large.set(nextArray, bytesOf(object));
      return { piecesOf: nextArray++, arrayType: arrayTypeOf(object) };
    }) as RpcMessage;

    for (const [array, whole] of large) {
      for (let byteOffset = 0; byteOffset < whole.length; byteOffset += PIECE_BYTES) {
        if (signal?.aborted) return void (await post({ type: 'discard', arrays: [...large.keys()] }));
        const bytes = whole.slice(byteOffset, byteOffset + PIECE_BYTES);
        await post({ type: 'piece', array, byteLength: whole.length, byteOffset, bytes });
      }
    }
    await post(light);
  };
}

export function receiveInPieces(receive: (message: RpcMessage) => void): (message: WireMessage) => void {
  const arrays = new Map<number, Uint8Array<ArrayBuffer>>();
  const restore = (object: object): object | undefined => {
    if (!('piecesOf' in object)) return undefined;
    const { piecesOf, arrayType } = object as ArrayToken;
    const whole = arrays.get(piecesOf);
    arrays.delete(piecesOf);
    return whole && viewAs(arrayType, whole.buffer);
  };
  return (message) => {
    if (message.type === 'piece') {
      const whole = arrays.get(message.array) ?? new Uint8Array(message.byteLength);
      whole.set(message.bytes, message.byteOffset);
      arrays.set(message.array, whole);
    } else if (message.type === 'discard') {
      for (const array of message.arrays) arrays.delete(array);
    } else {
      receive(arrays.size > 0 ? (mapDeep(message, restore) as RpcMessage) : message);
    }
  };
}
