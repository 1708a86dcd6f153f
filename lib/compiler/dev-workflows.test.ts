import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { Settings, startAgentEvent, workflowEvent } from '../index.ts'
import { DevWorkflows } from './dev-workflows.ts'

const file = 'src/app/workflow.ts'
const giving = (expression: string): string =>
  `export const workflowFactory = () => (${expression})\n`

function project(files: Record<string, string> = {}): DevWorkflows {
  temporaryProject({ [file]: giving('"first"'), ...files })
  return new DevWorkflows()
}

/** What the factory that the next message would use gives. */
async function next(workflows: DevWorkflows): Promise<unknown> {
  const factory = (await workflows.current())?.workflow
  return typeof factory === 'function' ? factory() : undefined
}

describe('finding the file', () => {
  it.each([
    ['src/app/workflow.ts', undefined],
    ['app/src/workflow.ts', undefined],
    ['flows/main.js', './flows/main.js'],
  ])('reads %s', async (path, configured) => {
    temporaryProject({ [path]: giving('1') })
    expect(await new DevWorkflows(configured).read()).toEqual({
      content: giving('1'),
      file_path: path,
      last_modified: expect.any(Number),
      problems: [],
    })
  })

  it('says where it looked, and lets the server run without one', async () => {
    temporaryProject()
    const workflows = new DevWorkflows()
    await expect(workflows.read()).rejects.toThrow(`${file} or app/src/workflow.ts`)
    expect(await workflows.current()).toBeUndefined()
  })
})

describe('saving', () => {
  it('writes the file and nothing else, and the next message uses it', async () => {
    const workflows = project()
    expect(await workflows.current()).toBeUndefined()
    await workflows.save(giving('"second" as string'))
    expect(await next(workflows)).toBe('second')
    expect(readFileSync(file, 'utf8')).toBe(giving('"second" as string'))
    expect(readdirSync('.', { recursive: true })).toEqual(['src', join('src/app'), join(file)])
  })

  it('loads the saved code once', async () => {
    const workflows = project()
    await workflows.save(`let calls = 0\n${giving('++calls')}`)
    expect([await next(workflows), await next(workflows)]).toEqual([1, 2])
  })

  it.each([
    ['a syntax error', '\n\nconst a = = 1', { file, line: 3, column: 11 }],
    ['a missing import', `import { a } from './a'\n${giving('a')}`, { file, line: 1, column: 19 }],
    [
      'a name that flowhost lacks',
      `import { nope } from 'flowhost'\n${giving('nope')}`,
      { line: 1, column: 10 },
    ],
    [
      'a throw at the top level',
      `${giving('1')}\nthrow new Error('No key')`,
      { message: 'Error: No key', file, line: 3 },
    ],
    [
      'no factory',
      'export const workflowFactory = 7',
      { message: expect.stringContaining('exports no workflow') },
    ],
  ])('refuses %s, and keeps the file and the old workflow', async (_, content, problem) => {
    const workflows = project()
    await workflows.save(giving('"good"'))
    expect(await workflows.save(content)).toMatchObject({ problems: [problem] })
    expect(readFileSync(file, 'utf8')).toBe(giving('"good"'))
    expect(await next(workflows)).toBe('good')
  })

  it("refuses exports that do not fit the server's schema", async () => {
    project()
    const schema = z.object({ workflows: z.record(z.string(), z.object({ title: z.string() })) })
    const content = 'export const workflows = { a: { factory: () => 1, title: 7 } }'
    expect(await new DevWorkflows(file, { schema }).save(content)).toMatchObject({
      problems: [{ message: expect.stringContaining('workflows.a.title') }],
    })
  })

  it('refuses code that never finishes loading', async () => {
    project()
    const workflows = new DevWorkflows(file, { loadTimeoutMs: 50 })
    expect(await workflows.save(`await new Promise(() => {})\n${giving('1')}`)).toMatchObject({
      problems: [{ message: expect.stringContaining('did not finish loading') }],
    })
  })

  it('does not overwrite an edit that was made since the file was read', async () => {
    const workflows = project()
    utimesSync(file, 1, 1)
    const { last_modified } = await workflows.read()
    writeFileSync(file, giving('"on disk"'))
    await expect(workflows.save(giving('"stale"'), last_modified)).rejects.toMatchObject({
      code: 'file_changed',
    })
    expect(readFileSync(file, 'utf8')).toBe(giving('"on disk"'))
  })

  it('leaves the file and the running code alike after saves that race', async () => {
    const workflows = project()
    await Promise.all([1, 2, 3].map((number) => workflows.save(giving(String(number)))))
    expect(await next(workflows)).toBe(3)
    expect(readFileSync(file, 'utf8')).toBe(giving('3'))
  })

  it.each([
    ['export default () => 1', 'workflow'],
    ['export const workflows = { a: () => 1 }', 'workflows'],
    ['export const readyWorkflows = { a: { factory: () => 1 } }', 'workflows'],
  ] as const)('understands %s', async (content, option) => {
    const workflows = project()
    await workflows.save(content)
    expect((await workflows.current())?.[option]).toBeDefined()
  })
})

describe('edits on disk', () => {
  it('apply to the file and to what it imports', async () => {
    const workflows = project({
      [file]: `import { word } from '../word.js'\n${giving('word')}`,
      'src/word.ts': `export const word = 'one'`,
    })
    expect(await workflows.current()).toBeUndefined()
    writeFileSync('src/word.ts', `export const word = 'two'`)
    expect(await next(workflows)).toBe('two')
    writeFileSync(file, giving('"three"'))
    expect(await next(workflows)).toBe('three')
  })

  it('apply when made before the first message', async () => {
    const workflows = project()
    // File times are coarser than the clock, so the edit is repeated until it shows as later.
    const startedAt = Date.now()
    do writeFileSync(file, giving('"early"'))
    while (statSync(file).ctimeMs <= startedAt + 1)
    expect(await next(workflows)).toBe('early')
  })

  it('leave the old workflow running while they are broken', async () => {
    const workflows = project()
    await workflows.save(giving('"good"'))
    writeFileSync(file, 'export const = 1')
    expect(await next(workflows)).toBe('good')
    expect((await workflows.read()).problems).toMatchObject([{ file, line: 1, column: 14 }])

    rmSync(file)
    expect(await next(workflows)).toBe('good')

    writeFileSync(file, giving('"mended"'))
    expect(await next(workflows)).toBe('mended')
    expect((await workflows.read()).problems).toEqual([])
  })
})

describe('reloaded code', () => {
  it('shares flowhost with the running server', async () => {
    const workflows = project()
    await workflows.save(`
      import { Settings, startAgentEvent } from 'flowhost'
      import { workflowEvent } from 'flowhost/workflow'
      ${giving('[Settings, startAgentEvent, workflowEvent]')}`)
    const reloaded = (await next(workflows)) as unknown[]
    expect(reloaded[0]).toBe(Settings)
    expect(reloaded[1]).toBe(startAgentEvent)
    expect(reloaded[2]).toBe(workflowEvent)
  })

  it('does not load installed packages again', async () => {
    const workflows = project({
      'node_modules/counter/index.js': 'let n = 0; exports.count = () => ++n',
    })
    await workflows.save(`import { count } from 'counter'\n${giving('count()')}`)
    expect(await next(workflows)).toBe(1)
    await workflows.save(giving('require("counter").count() * 10'))
    expect(await next(workflows)).toBe(20)
  })

  it('sees where each of its files really is', async () => {
    const workflows = project({
      'src/place.ts': 'export const place = [import.meta.url, __dirname]',
    })
    await workflows.save(
      `import { place } from '../place.ts'\n${giving('[...place, import.meta.url]')}`,
    )
    expect(await next(workflows)).toEqual([
      pathToFileURL('src/place.ts').href,
      join(process.cwd(), 'src'),
      pathToFileURL(file).href,
    ])
  })
})
