import { expect, it } from 'vitest'
import { nextToRecover } from './suspects.ts'

it.each([1, 3, 40, 300])(
  'lets %i neighbours finish, wherever the run that crashes stands',
  (count) => {
    for (const position of [0, count >> 1, count]) {
      let runs = Array.from({ length: count + 1 }, (_, index) => ({
        recoveries: 0,
        crashes: index === position,
      }))
      const givenUp = []
      while (runs.length > 0) {
        const group = nextToRecover(runs, [])
        for (const run of group) run.recoveries++
        givenUp.push(...group.filter(({ recoveries }) => recoveries > 5))
        const survives = !group.some(({ crashes }) => crashes)
        runs = runs.filter((run) => run.recoveries <= 5 && !(survives && group.includes(run)))
      }
      expect(givenUp).toEqual([{ recoveries: 6, crashes: true }])
    }
  },
)

it('starts no suspect beside one that must run alone, but does start a first recovery', () => {
  expect(nextToRecover([{ recoveries: 1 }, { recoveries: 0 }], [3])).toEqual([{ recoveries: 0 }])
})
