// A WebAssembly module of one function, assembled here so that the package needs no compiler and
// no binary file. The names are those of the specification's instructions.

/**
 * Multiplies rows of 8-bit numbers, from address `row` up to `end`, with the 16-bit query at
 * address 0. For each row it writes four 32-bit numbers at `out`, whose sum is the dot product.
 */
export type Scan = (row: number, end: number, queryBytes: number, out: number) => void

/** The numbers that one turn of the inner loop takes. A row's length is a multiple of it. */
export const stride = 16

const [row, end, queryBytes, out, query, sums] = [0, 1, 2, 3, 4, 5]
const type = { i32: 0x7f, v128: 0x7b, function: 0x60, none: 0x40 }

const local = { get: (index: number) => [0x20, index], set: (index: number) => [0x21, index] }
/** One byte holds a constant below 64. */
const i32 = { const: (value: number) => [0x41, value], add: [0x6a], lt_u: [0x49] }
const v128 = {
  load: (offset: number) => [0xfd, 0x00, 0, offset],
  load8x8_s: (offset: number) => [0xfd, 0x01, 0, offset],
  store: [0xfd, 0x0b, 0, 0],
}
const i32x4 = { splat: [0xfd, 0x11], add: [0xfd, 0xae, 0x01], dot_i16x8_s: [0xfd, 0xba, 0x01] }
const [loop, br_if, endBlock] = [0x03, 0x0d, 0x0b]

const advance = (index: number, by: number): number[] =>
  [local.get(index), i32.const(by), i32.add, local.set(index)].flat()

const repeatWhileBelow = (index: number, limit: number, body: number[][]): number[] =>
  [
    loop,
    type.none,
    ...body,
    local.get(index),
    local.get(limit),
    i32.lt_u,
    br_if,
    0,
    endBlock,
  ].flat()

const eightProducts = (from: number): number[] =>
  [
    local.get(row),
    v128.load8x8_s(from),
    local.get(query),
    v128.load(2 * from),
    i32x4.dot_i16x8_s,
  ].flat()

const scan = repeatWhileBelow(row, end, [
  [i32.const(0), local.set(query), i32.const(0), i32x4.splat, local.set(sums)].flat(),
  repeatWhileBelow(query, queryBytes, [
    eightProducts(0),
    eightProducts(8),
    [i32x4.add, local.get(sums), i32x4.add, local.set(sums)].flat(),
    advance(row, stride),
    advance(query, 2 * stride),
  ]),
  [local.get(out), local.get(sums), v128.store].flat(),
  advance(out, 16),
])

/** Puts the length first, which takes one byte while it is below 128. */
const sized = (bytes: number[]): number[] => [bytes.length, ...bytes]
const name = (text: string): number[] => sized([...Buffer.from(text)])

const sections = {
  preamble: [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  types: [1, ...sized([1, type.function, ...sized(Array(4).fill(type.i32)), 0])],
  functions: [3, ...sized([1, 0])],
  memories: [5, ...sized([1, 0, 1])],
  exports: [7, ...sized([2, ...name('scan'), 0, 0, ...name('memory'), 2, 0])],
  code: [10, ...sized([1, ...sized([2, 1, type.i32, 1, type.v128, ...scan, endBlock])])],
}

export interface Kernel {
  scan: Scan
  memory: { buffer: ArrayBuffer; grow(pages: number): number }
}

/** Undefined without WebAssembly or its vector instructions, or if memory cannot be reserved. */
export function createKernel(): Kernel | undefined {
  try {
    const bytes = Uint8Array.from(Object.values(sections).flat())
    return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as unknown as Kernel
  } catch {
    return undefined
  }
}
