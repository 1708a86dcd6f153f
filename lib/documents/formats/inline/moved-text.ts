import type { Run } from '../../blocks.ts'

/** Text that was raised or lowered by hand. */
export function movedBy(halfPoints: number): Pick<Run, 'position' | 'nudge'> {
  const way = halfPoints > 0 ? 'superscript' : 'subscript'
  const distance = Math.abs(halfPoints)
  return distance >= 6 ? { position: way } : { nudge: distance >= 2 ? way : undefined }
}
