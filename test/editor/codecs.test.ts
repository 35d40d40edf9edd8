import { createHash } from 'node:crypto';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { photoLike } from '../../bench/inputs/photo';
import { type BlockFormat, isFloatFormat } from '../../src/asset/texture';
import { explainBlock } from '../../src/texture/blockInfo';
import { decodeBlocks, decodeFloatBlocks } from '../../src/texture/blocks/decode';
import { CODECS } from '../../src/texture/codecs';
import { encodeBlocks } from '../../src/texture/blocks/encode';
import { GL_BLOCK_FORMATS } from '../../webview/shell/blockFormats';
import { largestDifference } from '../unit/codecs/images';
import { test } from './harness/test';

const SIDE = 256;

/** BC6H, BC7 and ETC2 are specified to the bit. The others leave the rounding of interpolated values to the GPU. */
const toleranceOf = (format: BlockFormat) => (/^bc[1-5]/.test(format) ? 1 : 0);

/** Undefined where the GPU lacks the format. */
async function decodeOnGpu(page: Page, format: BlockFormat, blocks: Uint8Array) {
  const [extension, glFormat] = GL_BLOCK_FORMATS[format];
  const result = await page.evaluate(
    ({ extension, glFormat, side, base64, swizzle, isFloat }) => {
      const gl = new OffscreenCanvas(side, side).getContext('webgl2', { premultipliedAlpha: false, antialias: false })!;
      if (!gl.getExtension(extension)) return undefined;
      const program = gl.createProgram();
      for (const [type, source] of [
        [
          gl.VERTEX_SHADER,
          'void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }',
        ],
        [
          gl.FRAGMENT_SHADER,
          `uniform highp sampler2D image; out highp vec4 colour; void main() { colour = texelFetch(image, ivec2(gl_FragCoord.xy), 0).${swizzle}; }`,
        ],
      ] as const) {
        const shader = gl.createShader(type)!;
        gl.shaderSource(shader, `#version 300 es\n${source}`);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      }
      gl.linkProgram(program);
      gl.useProgram(program);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      gl.compressedTexImage2D(
        gl.TEXTURE_2D,
        0,
        glFormat,
        side,
        side,
        0,
        Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)),
      );
      if (isFloat) {
        gl.getExtension('EXT_color_buffer_float');
        const target = gl.createRenderbuffer();
        gl.bindRenderbuffer(gl.RENDERBUFFER, target);
        gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32F, side, side);
        gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
        gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
      }
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      const pixels = new (isFloat ? Float32Array : Uint8Array)(4 * side * side);
      gl.readPixels(0, 0, side, side, gl.RGBA, isFloat ? gl.FLOAT : gl.UNSIGNED_BYTE, pixels);
      const error = gl.getError();
      gl.getExtension('WEBGL_lose_context')?.loseContext();
      return {
        error,
        base64: btoa(Array.from(new Uint8Array(pixels.buffer), (byte) => String.fromCharCode(byte)).join('')),
      };
    },
    {
      extension,
      glFormat,
      side: SIDE,
      base64: Buffer.from(blocks).toString('base64'),
      swizzle: format === 'bc4' ? 'rrra' : 'rgba',
      isFloat: isFloatFormat(format),
    },
  );
  if (result) expect(result.error).toBe(0);
  const bytes = result && new Uint8Array(Buffer.from(result.base64, 'base64'));
  return bytes && isFloatFormat(format) ? new Float32Array(bytes.buffer) : bytes;
}

function randomBlocks(format: BlockFormat) {
  const blocks = createHash('shake128', { outputLength: (SIDE / 4) ** 2 * CODECS[format].blockBytes })
    .update(format)
    .digest();
  // A BC7 mode is the count of leading zero bits, so chance alone would seldom give the last ones.
  if (format === 'bc7') for (let at = 0; at < blocks.length; at += 16) blocks[at] = (blocks[at] | 1) << ((at >> 4) % 8);
  return blocks;
}

/** A photo with translucent parts, a gradient and flat colours. */
function encoderInput() {
  const image = photoLike(SIDE, SIDE);
  for (let at = 0; at < SIDE * SIDE; at++) {
    const [x, y] = [at % SIDE, Math.floor(at / SIDE)];
    if (y < 64) image.data.set(y < 32 ? [x, 4 * y, 128] : [x & ~3, 29 * (y >> 2), 7 * (x >> 2)], 4 * at);
    image.data[4 * at + 3] = Math.max(0, Math.min(255, 4 * image.data[4 * at + 1] - 300));
  }
  return image;
}

async function expectAgreement(page: Page, format: BlockFormat, blocks: Uint8Array, skip: (reason: string) => never) {
  const theirs = (await decodeOnGpu(page, format, blocks)) ?? skip(`This GPU has no ${format}.`);
  const ours = (isFloatFormat(format) ? decodeFloatBlocks : decodeBlocks)(format, blocks, SIDE, SIDE).data;
  expect(largestDifference(ours, theirs)).toBeLessThanOrEqual(toleranceOf(format));
}

test.for(Object.keys(GL_BLOCK_FORMATS) as BlockFormat[])(
  'the GPU decodes random %s blocks as we do',
  async (format, { vs, skip }) => {
    await expectAgreement(vs.page, format, randomBlocks(format), skip);
  },
);

test.for(['bc1', 'bc2', 'bc3', 'bc4', 'bc5', 'bc6h', 'bc7', 'etc2-rgb8', 'etc2-rgba8'] as const)(
  'the GPU decodes our %s as we do',
  async (format, { vs, skip }) => {
    const bytes = encoderInput();
    const image =
      format === 'bc6h' ? { ...bytes, data: Float32Array.from(bytes.data, (byte) => 2 ** (byte / 16 - 8)) } : bytes;
    for (const isBest of [false, true])
      await expectAgreement(vs.page, format, encodeBlocks(image, format, { isBest }), skip);
  },
);

test('those inputs reach every mode of BC6H, BC7 and ETC2', () => {
  const modeCount = (format: BlockFormat, blocks: Uint8Array) =>
    new Set(
      Array.from(
        { length: (SIDE / 4) ** 2 },
        (_, block) => explainBlock(format, blocks.subarray(block * CODECS[format].blockBytes)).parts[0].mode,
      ),
    ).size;
  expect(modeCount('bc6h', randomBlocks('bc6h'))).toBe(15);
  expect(modeCount('bc7', randomBlocks('bc7'))).toBe(8);
  expect(modeCount('etc2-rgb8', randomBlocks('etc2-rgb8'))).toBe(7);
  expect(modeCount('etc2-rgb8', encodeBlocks(encoderInput(), 'etc2-rgb8', { isBest: true }))).toBe(7);
});
