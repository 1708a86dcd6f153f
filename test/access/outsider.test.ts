import { it } from 'vitest'
import { walkAsOutsider } from './outsider.ts'

it('shows an outsider nothing of a closed folder or workflow, by any route or tool', () =>
  walkAsOutsider())
