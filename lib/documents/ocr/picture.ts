/** A byte for each pixel, row by row, from 0 for black to 255 for white. */
export interface Picture {
  pixels: Uint8Array
  width: number
  height: number
}
