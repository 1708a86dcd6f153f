// Fails if files import each other in a circle. `import type` does not count; `import()` does.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'

const folders = ['lib', 'app', 'components', 'workflows']
const notShipped = /\.test(-d)?\.|\.d\.ts$|\bfixtures\b/

/** What each source file loads when it runs, as esbuild resolves it. */
function importGraph(): Map<string, string[]> {
  const files = folders
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
    )
    .filter((path) => /\.tsx?$/.test(path) && !notShipped.test(path))
  const contents = files.map((path) => `import ${JSON.stringify(`./${path}`)}`).join('\n')
  const { metafile } = buildSync({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    write: false,
    metafile: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    loader: { '.css': 'empty' },
    logLevel: 'error',
  })
  return new Map(
    Object.entries(metafile.inputs).map(([file, { imports }]) => [
      file,
      // A module imports itself only to name its own exports.
      imports.filter(({ path, external }) => !external && path !== file).map(({ path }) => path),
    ]),
  )
}

function circlesIn(graph: Map<string, string[]>): string[][] {
  const circles: string[][] = []
  const visited = new Set<string>()
  function visit(file: string, trail: string[]): void {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file])
    if (visited.has(file)) return
    visited.add(file)
    for (const imported of new Set(graph.get(file))) visit(imported, [...trail, file])
  }
  for (const file of graph.keys()) visit(file, [])
  return circles
}

for (const circle of circlesIn(importGraph())) {
  console.error(`These files import each other in a circle:\n  ${circle.join('\n  ')}\n`)
  process.exitCode = 1
}
