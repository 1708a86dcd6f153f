import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { bundleProgram } from '../bundle-program.ts'
import { type Block, blocksOf, pages, root } from './pages.ts'

export interface Sample extends Block {
  /** The page and the line of its fence, as in `workflows-12`. It is also the sample's folder. */
  name: string
  file: string
  /** The files that the page has told its reader to write before it. */
  earlier: Block[]
}

export const blocks = pages.flatMap(blocksOf)

export const samples: Sample[] = blocks
  .filter(({ language }) => /^[jt]sx?$/.test(language))
  .map((block) => ({
    ...block,
    name: `${basename(block.page, '.md')}-${block.line}`,
    file: block.path ?? `sample.${block.language}`,
    earlier: blocks.filter(
      ({ page, line, path }) => page === block.page && line < block.line && path,
    ),
  }))

/** Writes the files of `flowhost init` that samples rely on. */
export function writeNewProject(folder: string): void {
  for (const path of ['index.ts', 'src', 'components']) {
    cpSync(join(root, 'templates/project', path), join(folder, path), { recursive: true })
  }
  for (const path of ['data/returns-policy.md', 'data/products.csv']) {
    cpSync(join(root, path), join(folder, path))
  }
}

/** Saves the blocks that name a file. Port 3000, which is not the test's own, becomes `PORT`. */
export function writeBlocks(folder: string, blocks: Pick<Block, 'path' | 'code'>[]): void {
  for (const { path, code } of blocks) {
    if (!path) continue
    const onOwnPort = code
      .replace(/'http:\/\/localhost:3000(.*?)'/g, '`http://127.0.0.1:${process.env.PORT}$1`')
      .replace(/\b3000\b/g, 'Number(process.env.PORT)')
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), onOwnPort)
  }
}

/** Gives each sample a project of its own, and writes a tsconfig that lists them all. */
export function writeSamples(folder: string): void {
  for (const { name, file, code, earlier } of samples) {
    writeNewProject(join(folder, name))
    writeBlocks(join(folder, name), [...earlier, { path: file, code }])
  }
  const config = {
    extends: join(root, 'tsconfig.json'),
    compilerOptions: { incremental: false, moduleDetection: 'force' },
    files: samples.map(({ name, file }) => `${name}/${file}`),
    include: [],
  }
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config))
}

/** One program that runs whichever of `files` its first argument names. It is bundled only once. */
export function bundleAll(folder: string, files: string[]): Promise<string> {
  const loaders = files.map((file) => `'${file}': () => import('./${file}')`)
  writeFileSync(join(folder, 'all.ts'), `await { ${loaders.join()} }[process.argv[2]]()`)
  return bundleProgram(join(folder, 'all.ts'))
}
