import { createKernel, type Kernel, stride } from './scan-kernel.ts'

const pageBytes = 65_536

/** Rows are copied to the kernel in blocks that stay in the processor's cache. */
const blockBytes = 96 * 1024

/**
 * Rounding moves each number by up to half a step. Over a row these errors add up to a deviation of
 * one step over √12, for a query of length 1. A ceiling leaves room for six such deviations.
 */
const slackInSteps = 6 / Math.sqrt(12)

let shared: { kernel: Kernel | undefined } | undefined

/** The embeddings of one segment. */
export class Vectors {
  readonly #rows: number
  readonly #width: number
  readonly #values: Float32Array
  #rounded: { values: Int8Array; scales: Float32Array } | undefined

  constructor(embeddings: readonly (ArrayBuffer | null)[]) {
    this.#rows = embeddings.length
    this.#width = (embeddings[0]?.byteLength ?? 0) / 4
    this.#values = new Float32Array(this.#rows * this.#width)
    embeddings.forEach((embedding, row) => {
      if (embedding) this.#values.set(new Float32Array(embedding), row * this.#width)
    })
  }

  dot(row: number, query: Float32Array): number {
    const [values, width] = [this.#values, this.#width]
    let sum = 0
    for (let column = 0, at = row * width; column < width; column++)
      sum += values[at++]! * query[column]!
    return sum
  }

  /** Writes for each row a number a few thousandths above its dot product with the query. */
  writeCeilings(query: RoundedQuery, ceilings: Float32Array): void {
    const { kernel } = (shared ??= { kernel: createKernel() })
    if (!kernel) {
      for (let row = 0; row < this.#rows; row++) ceilings[row] = this.dot(row, query.exact)
      return
    }
    const { values, scales } = (this.#rounded ??= this.#round())
    const rowBytes = query.values.length
    const blockRows = Math.ceil(blockBytes / rowBytes)
    const block = query.values.byteLength
    const out = block + blockRows * rowBytes
    const lacking = out + 16 * blockRows - kernel.memory.buffer.byteLength
    if (lacking > 0) kernel.memory.grow(Math.ceil(lacking / pageBytes))

    const { buffer } = kernel.memory
    const [bytes, sums] = [new Int8Array(buffer), new Int32Array(buffer, out)]
    new Int16Array(buffer).set(query.values)
    for (let row = 0; row < this.#rows;) {
      const until = Math.min(row + blockRows, this.#rows)
      bytes.set(values.subarray(row * rowBytes, until * rowBytes), block)
      kernel.scan(block, block + (until - row) * rowBytes, query.values.byteLength, out)
      for (let at = 0; row < until; row++, at += 4) {
        const sum = sums[at]! + sums[at + 1]! + sums[at + 2]! + sums[at + 3]!
        ceilings[row] = (sum * query.scale + query.slack) * scales[row]!
      }
    }
  }

  #round(): { values: Int8Array; scales: Float32Array } {
    const width = this.#width
    const values = new Int8Array(this.#rows * padded(width))
    const scales = new Float32Array(this.#rows).map((_, row) => {
      const vector = this.#values.subarray(row * width, (row + 1) * width)
      return roundInto(values.subarray(row * padded(width)), vector, 127)
    })
    return { values, scales }
  }
}

export interface RoundedQuery {
  exact: Float32Array
  values: Int16Array
  scale: number
  /** What a ceiling adds to an estimate, in the rounding steps of its row. */
  slack: number
}

export function roundQuery(exact: Float32Array): RoundedQuery {
  const values = new Int16Array(padded(exact.length))
  // No sum may outgrow 32 bits.
  const largest = Math.min(32_767, Math.floor(2 ** 31 / 128 / values.length))
  const slack = slackInSteps * Math.hypot(...exact)
  return { exact, values, scale: roundInto(values, exact, largest), slack }
}

function padded(width: number): number {
  return Math.ceil(width / stride) * stride
}

/** Gives the factor that leads from the whole numbers back to `vector`. */
function roundInto(target: Int8Array | Int16Array, vector: Float32Array, largest: number): number {
  let peak = 0
  for (let at = 0; at < vector.length; at++) peak = Math.max(peak, Math.abs(vector[at]!))
  const factor = peak && largest / peak
  for (let at = 0; at < vector.length; at++) target[at] = Math.floor(vector[at]! * factor + 0.5)
  return peak / largest
}
