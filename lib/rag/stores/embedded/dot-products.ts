/** The dot product of `query` with each row of each matrix, in order. */
export function dotProducts(
  matrices: readonly Float32Array[],
  query: Float32Array,
): Float32Array<ArrayBuffer> {
  const total = matrices.reduce((sum, matrix) => sum + matrix.length, 0)
  const products = new Float32Array(total / query.length)
  const wideQuery = Float64Array.from(query)
  let offset = 0
  for (const matrix of matrices) {
    const rows = matrix.length / query.length
    multiply(matrix, wideQuery, products.subarray(offset, offset + rows))
    offset += rows
  }
  return products
}

/** Four rows at a time: their sums do not wait for each other, and they share each load. */
function multiply(matrix: Float32Array, query: Float64Array, products: Float32Array): void {
  const width = query.length
  const lastRow = products.length - 1
  for (let row = 0; row <= lastRow; row += 4) {
    const rowB = Math.min(row + 1, lastRow)
    const rowC = Math.min(row + 2, lastRow)
    const rowD = Math.min(row + 3, lastRow)
    const [startA, startB, startC, startD] = [row * width, rowB * width, rowC * width, rowD * width]
    let [a, b, c, d] = [0, 0, 0, 0]
    for (let column = 0; column < width; column++) {
      const value = query[column]!
      a += value * matrix[startA + column]!
      b += value * matrix[startB + column]!
      c += value * matrix[startC + column]!
      d += value * matrix[startD + column]!
    }
    products[row] = a
    products[rowB] = b
    products[rowC] = c
    products[rowD] = d
  }
}
