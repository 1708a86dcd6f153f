import { writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { compileFunction } from 'node:vm'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import { describe, expect, it } from 'vitest'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { packageRoot } from '../core/package-root.ts'
import { type CompiledComponent, pageModules } from '../protocol/components.ts'
import { cn } from '../utils.ts'
import { ComponentFolder } from './component-folder.ts'
import { primitiveNames } from './module-resolution.ts'

const card = { type: 'card', filename: 'card.tsx' }

function compile(source: string, files: Record<string, string> = {}) {
  temporaryProject({ 'components/card.tsx': source, ...files })
  return new ComponentFolder('components').compile(card)
}

function bundleOf(component: CompiledComponent) {
  if ('error' in component) throw new Error(component.error)
  return component
}

/** Runs the bundle with nothing but what the page would give it. */
function render(component: CompiledComponent, events: unknown[] = []): string {
  const loaded = { exports: { default: () => null } }
  const require = (name: string): unknown => {
    expect(pageModules).toContain(name)
    return name === '@/lib/utils' ? { cn } : createRequire(import.meta.url)(name)
  }
  compileFunction(bundleOf(component).code, ['require', 'module'])(require, loaded)
  return renderToStaticMarkup(
    createElement<{ events: unknown[] }>(loaded.exports.default, { events }),
  )
}

describe('listing', () => {
  it('names the JSX and TSX files of the folder itself, and prefers TSX', async () => {
    const names = ['a.jsx', 'a.tsx', 'b.jsx', 'b.test.tsx', '.c.tsx', 'shared.ts', 'ui/d.tsx']
    temporaryProject(Object.fromEntries(names.map((name) => [`components/${name}`, ''])))
    expect(await new ComponentFolder('components').list()).toEqual([
      { type: 'a', filename: 'a.tsx' },
      { type: 'b', filename: 'b.jsx' },
    ])
  })
})

describe('imports', () => {
  it("come from Flowhost's own dependencies in a project that has none", async () => {
    const component = await compile(`
      import { z } from 'zod'
      import { Star } from 'lucide-react'
      import { Badge } from '@/components/ui/badge'
      import { cn } from '@/lib/utils'
      export default ({ events }) =>
        <Badge className={cn('p-1', 'p-9')}><Star />{z.string().parse(events[0])}</Badge>`)
    expect(render(component, ['hello'])).toMatch(/^<span .* p-9"><svg .*<\/svg>hello<\/span>$/)
  })

  it('leave out the icons and primitives that are not used', async () => {
    const component = await compile(`
      import { Star } from 'lucide-react'
      import { Button } from '@/components/ui/button'
      export default () => <Button><Star /></Button>`)
    expect(bundleOf(component).code.length).toBeLessThan(20_000)
  })

  it.each([
    `import { type LucideIcon, StarIcon as Icon, Moon } from 'lucide-react'`,
    `import * as all from 'lucide-react'; const Icon = all['St' + 'ar']`,
    `import { Moon, icons } from 'lucide-react'; const Icon = icons.Star`,
  ])('reach icons through %s', async (imports) => {
    expect(render(await compile(`${imports}\nexport default () => <Icon />`))).toContain(
      'lucide-star',
    )
  })

  it('reach every primitive', async () => {
    const names = primitiveNames()
    const imports = names.map(
      (name, index) => `import * as p${index} from '@/components/ui/${name}'`,
    )
    const component = await compile(`${imports.join('\n')}
      export default () => [${names.map((_, index) => `p${index}`)}].flatMap(Object.keys).join(' ')`)
    const exported = render(component).split(' ')
    for (const name of names) {
      expect(exported).toContain(name.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase()))
    }
  })

  it("reach the user's files, packages and style sheets, whose classes are generated too", async () => {
    const component = await compile(
      `import './card.css'
       import { a } from './a'
       import { b } from '@/shared/b'
       import shout from 'shout'
       export default () => shout(a + b)`,
      {
        'components/card.css': '.mine { color: teal }',
        'components/a.ts': `export const a = "tracking-widest before:content-['→'] "`,
        'shared/b.ts': `export const b = 'b'`,
        'node_modules/shout/index.js': 'module.exports = (text) => text.toUpperCase()',
      },
    )
    expect(render(component)).toMatch(/^TRACKING-WIDEST .* B$/)
    expect(bundleOf(component).css).toMatch(/\.tracking-widest.*before\\:content.*\.mine/s)
  })

  it("prefer the project's own primitive to ours", async () => {
    const component = await compile(`export { Button as default } from '@/components/ui/button'`, {
      'components/ui/button.tsx': 'export const Button = () => <b>mine</b>',
    })
    expect(render(component)).toBe('<b>mine</b>')
  })

  it('may leave out React, whatever the tsconfig says of JSX', async () => {
    const component = await compile('export default () => <i>{React.useState(7)[0]}</i>', {
      'tsconfig.json': '{ "compilerOptions": { "jsx": "react" } }',
    })
    expect(render(component)).toBe('<i>7</i>')
  })

  it('take @llamaindex/chat-ui to mean flowhost/ui', async () => {
    const component = await compile(`
      import { JSONValue, useChatUI } from '@llamaindex/chat-ui'
      import { Markdown } from '@llamaindex/chat-ui/widgets'
      import * as ui from 'flowhost/ui'
      export default (_: { events: JSONValue[] }) => String(ui.useChatUI === useChatUI && ui.Markdown === Markdown)`)
    expect(render(component)).toBe('true')
  })
})

describe('a component that does not compile', () => {
  it.each([
    ['\nconst é = = 1', /^components\/card\.tsx:2:11: Unexpected "="\n +const é = = 1$/],
    ['export const Card = () => null', /^card\.tsx: There is no default export/],
    ['function Card() {}', /^card\.tsx: There is no default export/],
    [`export { default } from 'left-pad'`, /Could not resolve "left-pad"/],
    [`export { default } from '@/components/ui/dial'`, /ui\/dial\.tsx, or use one of: accordion, /],
    [
      `import { Nope } from 'lucide-react'; export default () => <Nope />`,
      /No matching export .* "Nope"/,
    ],
    [`export { agent as default } from 'flowhost'`, /runs on the server/],
  ])('says why: %j', async (source, error) => {
    expect(await compile(source)).toMatchObject({ error: expect.stringMatching(error) })
  })
})

describe('the cache', () => {
  it('holds until the content of the file or of an import changes', async () => {
    temporaryProject({
      'components/card.tsx': `import { word } from './word'; export default () => word`,
      'components/word.ts': `export const word = 'one'`,
    })
    const folder = new ComponentFolder('components')
    const [first, atOnce] = await Promise.all([folder.compile(card), folder.compile(card)])
    expect(atOnce).toBe(first)

    writeFileSync('components/word.ts', `export const word = 'one'`)
    expect(await folder.compile(card)).toBe(first)

    writeFileSync('components/word.ts', `export const word = 'two'`)
    const second = await folder.compile(card)
    expect(render(second)).toBe('two')
    expect(second.hash).not.toBe(first.hash)
  })

  it('notices when a missing import appears', async () => {
    temporaryProject({ 'components/card.tsx': `export { default } from './late'` })
    const folder = new ComponentFolder('components')
    expect(await folder.compile(card)).toHaveProperty('error')
    writeFileSync('components/late.ts', `export default () => 'here'`)
    expect(render(await folder.compile(card))).toBe('here')
  })
})

it.each(['components', 'layout'])('compiles everything in our own %s/', async (name) => {
  const folder = new ComponentFolder(join(packageRoot, name))
  const files = await folder.list()
  expect(files.length).toBeGreaterThan(1)
  for (const file of files) expect(bundleOf(await folder.compile(file)).css).toContain('.text-')
})
