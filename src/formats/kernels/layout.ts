// Where things lie in the memory of the parsing kernels, which have no data of their own. Both sides read this file.

/** The most bytes of a raster that are made at once. With their input they stay in the CPU's cache. */
export const OUTPUT_BYTES = 96 << 10;
/** Between the rows that are unfiltered side by side, each of which writes up to three pixels past either end. */
export const SCRATCH_GAP = 64;
/** The most lines in one run of an OBJ, and the most numbers that are read of one line. */
export const RUN_LINES = 1024;
export const LINE_NUMBERS = 8;
/** A larger face is left to the general code. */
export const FACE_CORNERS = 16;

/** 10⁰ to 10²², the powers that a double holds exactly. */
export const POWERS = 64;
/** How to read a short number, by its sign, its length and the place of its point: see objNumbers.ts. */
export const NUMBER_SHAPES = POWERS + 256;
/** Eight zero bytes and then set ones, so that the word at n keeps the last n bytes of another. */
export const LAST_BYTES = NUMBER_SHAPES + 2 * 16 * 16 * 32;
/** 32-bit integers that the kernels give besides their return value, at the indices below. */
export const COUNTS = LAST_BYTES + 64;
export const NUMBERS = COUNTS + 64;
export const POSITIONS = NUMBERS + 8 * LINE_NUMBERS;
export const UVS = POSITIONS + 24 * RUN_LINES;
export const NORMALS = UVS + 8 * RUN_LINES;
/** Each corner's position, uv and normal, counted from 1 with 0 for none, and each face's number of corners. */
export const CORNERS = NORMALS + 12 * RUN_LINES;
export const FACE_SIZES = CORNERS + 12 * FACE_CORNERS * RUN_LINES + 16;
export const OUTPUT = FACE_SIZES + RUN_LINES;
/** The kernels read up to this far beyond either end of their input. The bytes before it stay zero. */
export const MARGIN = 64;
export const INPUT = OUTPUT + OUTPUT_BYTES + MARGIN;

/** The first three count from the start of the file: the caller sets them, and a run adds to them. */
export const POSITION_COUNT = 0;
export const UV_COUNT = 1;
export const NORMAL_COUNT = 2;
export const FACE_COUNT = 3;
export const LINE_COUNT = 4;
export const NUMBER_COUNT = 5;
export const SAMPLE_COUNT = 6;
export const CORNER_COUNT = 7;
