import fc from 'fast-check'
import { expect, it } from 'vitest'
import { temporaryFolder } from '../../../test/temporary-folder.ts'
import { type Branch, deploy, type Holding } from '../fixtures/deployed-program.ts'
import { viaJson } from '../fixtures/recording-host.ts'
import { isFlowhostError, type Snapshot, startEvent, type Workflow } from '../index.ts'

const manner = fc.record({
  namesStep: fc.boolean(),
  namesEvent: fc.boolean(),
  style: fc.constantFrom<Branch['style']>('own', 'closure', 'minified'),
})
const pool = fc
  .oneof(
    fc.array(manner, { minLength: 2, maxLength: 6 }),
    // Programs that write every step the same way are the hard ones.
    manner.map((same) => Array<typeof same>(4).fill(same)),
  )
  .map((manners) => manners.map((chosen, id): Branch => ({ ...chosen, id })))

/** Some of the branches, added in one order and declared in the same or another. */
const program = (branches: Branch[]) =>
  fc.shuffledSubarray(branches, { minLength: 1 }).chain((steps) =>
    fc.record({
      steps: fc.constant(steps),
      declared: fc.oneof(
        fc.constant(steps),
        fc.shuffledSubarray(steps, { minLength: steps.length }),
      ),
    }),
  )

const change = pool.chain((branches) =>
  fc.record({
    before: program(branches),
    after: program(branches),
    edited: fc.subarray(branches),
    holding: fc.constantFrom<Holding>('question', 'job', 'state'),
    pick: fc.nat(),
  }),
)

async function save(workflow: Workflow, { id }: Branch, holding: Holding): Promise<Snapshot> {
  const stepper = workflow.stepThrough(startEvent.with({ id, holding }))
  await stepper.next()
  return viaJson(await stepper.run.snapshot())
}

async function outcome(workflow: Workflow, snapshot: Snapshot, holding: Holding) {
  try {
    workflow.checkSnapshot(snapshot)
  } catch (error) {
    if (!isFlowhostError(error, 'workflow_changed')) throw error
    expect(() => workflow.resume(snapshot)).toThrow(error.message)
    return 'refused'
  }
  const answers = holding === 'job' ? undefined : { 'question-1': 'yes' }
  return workflow.resume(snapshot, { answers }).result
}

const isBare = ({ namesStep, namesEvent }: Branch) => !namesStep && !namesEvent

it('continues a saved run in its own handler or refuses it, whatever a deploy moves', async () => {
  const folder = temporaryFolder()
  const seen = { continued: 0, refused: 0 }
  const property = fc.asyncProperty(change, async ({ before, after, edited, holding, pick }) => {
    const needed = before.steps[pick % before.steps.length]!
    const alike = (steps: Branch[]) => steps.filter((s) => isBare(s) && s.style === needed.style)
    const isKept = after.steps.includes(needed)
    // The limit that the docs state: the only step with some text gives way to one with the same.
    const isReplaced = alike(before.steps).length === 1 && alike(after.steps).length === 1
    fc.pre(!(isBare(needed) && needed.style !== 'own' && !isKept && isReplaced))

    const snapshot = await save(deploy(folder, before.steps, before.declared), needed, holding)
    const steps = after.steps.map((step) => ({ ...step, edited: edited.includes(step) }))
    const result = await outcome(deploy(folder, steps, after.declared), snapshot, holding)
    seen[result === 'refused' ? 'refused' : 'continued']++

    const isKnown =
      needed.namesStep ||
      (needed.namesEvent && needed.style !== 'minified') ||
      (needed.style === 'own' && !edited.includes(needed))
    if (!isKept) expect(result).toBe('refused')
    else if (isKnown) expect(result).toBe(needed.id)
    else expect([needed.id, 'refused']).toContain(result)
  })
  await fc.assert(property, { seed: 7, numRuns: 400 })
  expect(Math.min(seen.continued, seen.refused)).toBeGreaterThan(100)
})

it('continues every saved run when the code is unchanged', async () => {
  const folder = temporaryFolder()
  const property = fc.asyncProperty(change, async ({ before, holding, pick }) => {
    const needed = before.steps[pick % before.steps.length]!
    const start = () => deploy(folder, before.steps, before.declared)
    expect(await outcome(start(), await save(start(), needed, holding), holding)).toBe(needed.id)
  })
  await fc.assert(property, { seed: 8, numRuns: 100 })
})
