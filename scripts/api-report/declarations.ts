import { join } from 'node:path'
import ts from 'typescript'
import { packageRoot } from '../../lib/core/package-root.ts'

export interface Declarations {
  program: ts.Program
  entries: ts.SourceFile[]
}

/** The declarations that the package would ship for these files, made in memory. */
export function declarationProgram(files: string[]): Declarations {
  const { config } = ts.readConfigFile(join(packageRoot, 'tsconfig.json'), ts.sys.readFile)
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, packageRoot)
  Object.assign(options, {
    noEmit: false,
    noCheck: true,
    incremental: false,
    declaration: true,
    emitDeclarationOnly: true,
    removeComments: true,
  })
  const roots = files.map((file) => join(packageRoot, file))
  const sources = ts.createProgram(roots, options)

  const emitted = new Map<string, string>()
  const { diagnostics } = sources.emit(undefined, (_name, text, _mark, _onError, from) => {
    if (from?.[0]) emitted.set(from[0].fileName, text)
  })
  const host = ts.createCompilerHost(options)
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, host))

  // Each declaration takes the place of its source, so imports resolve as they did.
  host.getSourceFile = (name, version) => {
    const text = emitted.get(name)
    if (text === undefined) return sources.getSourceFile(name)
    return ts.createSourceFile(name, text, version, true)
  }
  const program = ts.createProgram(roots, options, host)
  return { program, entries: roots.map((root) => program.getSourceFile(root)!) }
}
