import { join, relative } from 'node:path'
import { describe, expect, it } from 'vitest'
import { temporaryFolder } from '../../../test/temporary-folder.ts'
import { packageRoot } from '../../core/package-root.ts'
import { compilePreview } from './compile-preview.ts'

const failureOf = (code: string): Promise<string> =>
  compilePreview('react', code).then(
    () => 'compiled',
    (error: Error) => error.message,
  )

describe('compilePreview', () => {
  it('bundles a component with its libraries, primitives and Tailwind classes', async () => {
    const { script, css } = await compilePreview(
      'react',
      `import './App.css'
       import { Coffee } from 'lucide-react'
       import { Button } from '@/components/ui/button'
       export default () => <Button className="bg-fuchsia-700"><Coffee />Brew</Button>`,
    )
    expect(script).toContain('Brew')
    expect(script).toContain('"coffee"')
    expect(script).not.toContain('"banana"')
    expect(script).not.toContain(packageRoot)
    expect(css).toContain('.bg-fuchsia-700')
    expect(css).toContain('.whitespace-nowrap')
  })

  it('makes only a sheet for HTML', async () => {
    const compiled = await compilePreview('html', '<p class="mt-[13px]">Tea</p>')
    expect(compiled).toEqual({ css: expect.stringContaining('margin-top:13px') })
  })

  it('gives the position and the line of a syntax error', async () => {
    expect(await failureOf('export default function App() {\n  return <p>Tea</div>\n}')).toMatch(
      /^Line 2, column 18: Unexpected closing "div".*\n +return <p>Tea<\/div>$/,
    )
  })

  it('names what can be imported when a package cannot', async () => {
    expect(await failureOf('import { Bar } from "recharts"\nexport default Bar')).toMatch(
      /cannot import "recharts".\s+It can import react, react-dom, lucide-react/,
    )
  })

  it('names an icon that does not exist, and no path of the server', async () => {
    const failure = await failureOf(
      'import { Teapot9 } from "lucide-react"\nexport default Teapot9',
    )
    expect(failure).toMatch(/No matching export .*"Teapot9"/)
    expect(failure).not.toContain(packageRoot)
  })

  it('lets no kind of import read a file of the server', async () => {
    const folder = temporaryFolder({
      'private.json': '{ "word": "marmalade" }',
      'private.css': '.marmalade { color: red }',
      'jsx-runtime.js': 'export const jsx = () => "marmalade"',
    })
    const file = join(folder, 'private.json')
    const fromRoot = relative(packageRoot, folder)

    const refused = [
      `export { default } from '${file}'`,
      `import text from '${fromRoot}/private.json' with { type: 'text' }; export default text`,
      `export default require('react/../../${fromRoot}/private.json')`,
      `export default import('@/components/ui/../../${fromRoot}/private.json')`,
      `export { default } from '@/package.json'`,
      `export { default } from 'node:fs'`,
      `export { default } from 'data:text/javascript,export { default } from "${file}"'`,
      `/** @jsxImportSource ${folder} */ export default () => <p />`,
    ]
    for (const code of refused) {
      expect(await failureOf(code), code).toMatch(/cannot import/)
    }

    // These compile, and fail or do nothing when they run.
    const unresolved = [
      `import '${folder}/private.css'; export default () => null`,
      `export default () => { try { return require('${file}') } catch {} }`,
      `export default import('${fromRoot}/' + name + '.json')`,
      `export default require(\`./${fromRoot}/\${name}.json\`)`,
    ]
    for (const code of unresolved) {
      const result = await compilePreview('react', code).catch((error: Error) => error.message)
      expect(JSON.stringify(result).includes('marmalade'), code).toBe(false)
    }
  })
})
