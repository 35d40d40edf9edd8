// The characters that the text formats are read by, as bytes. The kernels use them too.
export const LF = 0x0a;
export const CR = 0x0d;
export const SPACE = 0x20;
export const HASH = 0x23;
export const PLUS = 0x2b;
export const MINUS = 0x2d;
export const DOT = 0x2e;
export const SLASH = 0x2f;
export const ZERO = 0x30;
export const BACKSLASH = 0x5c;
export const LOWER_E = 0x65;
export const LOWER_F = 0x66;
export const LOWER_L = 0x6c;
export const LOWER_N = 0x6e;
export const LOWER_P = 0x70;
export const LOWER_T = 0x74;
export const LOWER_V = 0x76;
/** Setting it turns a capital into its small letter. */
export const LOWER_CASE_BIT = 0x20;
