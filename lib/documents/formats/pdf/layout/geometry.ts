export interface Point {
  x: number
  y: number
}

/** y grows downwards, so `top` is less than `bottom`. */
export interface Box {
  left: number
  top: number
  right: number
  bottom: number
}

/** As in PDF: x becomes ax + cy + e, and y becomes bx + dy + f. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number]

export function transform(matrix: Matrix, x: number, y: number): Point {
  return {
    x: matrix[0] * x + matrix[2] * y + matrix[4],
    y: matrix[1] * x + matrix[3] * y + matrix[5],
  }
}

/** The matrix that does `first`, and then `second`. */
export function compose(first: Matrix, second: Matrix): Matrix {
  const [a, b, c, d, e, f] = first
  const [g, h, i, j] = second
  const { x, y } = transform(second, e, f)
  return [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, x, y]
}

/** Turns clockwise, as seen with y downwards. */
export function rotation(degrees: number): Matrix {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)]
  return [cos, sin, -sin, cos, 0, 0]
}

export function boxAround(points: Point[]): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity }
  for (const { x, y } of points) {
    box.left = Math.min(box.left, x)
    box.right = Math.max(box.right, x)
    box.top = Math.min(box.top, y)
    box.bottom = Math.max(box.bottom, y)
  }
  return box
}

/** A slight turn leaves a box its size, which the box around its corners would not. */
export function transformBox(matrix: Matrix, { left, top, right, bottom }: Box): Box {
  const { x, y } = transform(matrix, (left + right) / 2, (top + bottom) / 2)
  const [width, height] = [right - left, bottom - top]
  const across = Math.max(Math.abs(matrix[0] * width), Math.abs(matrix[2] * height)) / 2
  const down = Math.max(Math.abs(matrix[1] * width), Math.abs(matrix[3] * height)) / 2
  return { left: x - across, top: y - down, right: x + across, bottom: y + down }
}

export function centreOf({ left, top, right, bottom }: Box): Point {
  return { x: (left + right) / 2, y: (top + bottom) / 2 }
}

export function contains(box: Box, { x, y }: Point): boolean {
  return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom
}

export function areaOf({ left, top, right, bottom }: Box): number {
  return Math.max(0, right - left) * Math.max(0, bottom - top)
}

export function median(values: number[]): number {
  return Float64Array.from(values).sort()[values.length >> 1] ?? 0
}
