// Between host and webview, one large message holds up every other call to the window. So large typed arrays are
// taken out of a message, sent ahead of it in pieces, and put back on the other side. Small ones go with it
// as one array, since VS Code counts a message's arrays in one byte and loses those past 253 without a word.
import { type ArrayType, arrayTypeOf, bytesOf, mapDeep, viewAs } from './arrays';
import type { RpcMessage, Send } from './peer';

const PIECE_BYTES = 2 << 20;

/** Stands in a message for an array that travels in pieces, or in a range of the message's joined bytes. */
type ArrayToken = { arrayType: ArrayType } & ({ piecesOf: number } | { joinedAt: [number, number] });

export type WireMessage =
  | RpcMessage
  | { type: 'joined'; message: RpcMessage; bytes: Uint8Array }
  | { type: 'piece'; array: number; byteLength: number; byteOffset: number; bytes: Uint8Array }
  | { type: 'discard'; arrays: number[] };

/** `post` should resolve once the message has left, which paces the pieces. */
export function sendInPieces(post: (message: WireMessage) => unknown): Send {
  let nextArray = 0;
  return async (message, signal) => {
    const large = new Map<number, Uint8Array>();
    const small: [offset: number, bytes: Uint8Array][] = [];
    let inlineBytes = 0;
    const light = mapDeep(message, (object): ArrayToken | undefined => {
      if (!ArrayBuffer.isView(object)) return undefined;
      if (inlineBytes + object.byteLength <= PIECE_BYTES) {
        small.push([inlineBytes, bytesOf(object)]);
        return { joinedAt: [inlineBytes, (inlineBytes += object.byteLength)], arrayType: arrayTypeOf(object) };
      }
      large.set(nextArray, bytesOf(object));
      return { piecesOf: nextArray++, arrayType: arrayTypeOf(object) };
    }) as RpcMessage;
    const joined = new Uint8Array(inlineBytes);
    for (const [offset, bytes] of small) joined.set(bytes, offset);

    for (const [array, whole] of large) {
      for (let byteOffset = 0; byteOffset < whole.length; byteOffset += PIECE_BYTES) {
        if (signal?.aborted) return void (await post({ type: 'discard', arrays: [...large.keys()] }));
        const bytes = whole.slice(byteOffset, byteOffset + PIECE_BYTES);
        await post({ type: 'piece', array, byteLength: whole.length, byteOffset, bytes });
      }
    }
    await post(small.length + large.size > 0 ? { type: 'joined', message: light, bytes: joined } : light);
  };
}

export function receiveInPieces(receive: (message: RpcMessage) => void): (message: WireMessage) => void {
  const arrays = new Map<number, Uint8Array<ArrayBuffer>>();
  const restore = (object: object, joined: Uint8Array): object | undefined => {
    const token = object as ArrayToken;
    if ('joinedAt' in token) return viewAs(token.arrayType, joined.slice(...token.joinedAt).buffer);
    if (!('piecesOf' in token)) return undefined;
    const whole = arrays.get(token.piecesOf);
    arrays.delete(token.piecesOf);
    return whole && viewAs(token.arrayType, whole.buffer);
  };
  return (message) => {
    if (message.type === 'piece') {
      const whole = arrays.get(message.array) ?? new Uint8Array(message.byteLength);
      whole.set(message.bytes, message.byteOffset);
      arrays.set(message.array, whole);
    } else if (message.type === 'discard') {
      for (const array of message.arrays) arrays.delete(array);
    } else if (message.type === 'joined') {
      receive(mapDeep(message.message, (object) => restore(object, message.bytes)) as RpcMessage);
    } else {
      receive(message);
    }
  };
}
