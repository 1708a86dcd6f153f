import { it } from 'vitest'
import { walkAsOutsider } from './outsider.ts'

it('shows an outsider nothing closed, by any route or tool', { timeout: 240_000 }, async () => {
  await walkAsOutsider()
})
