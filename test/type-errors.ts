import { dirname } from 'node:path'
import ts from 'typescript'

/**
 * What `tsc` says of the files that a tsconfig lists. It would also check all of the library that
 * they import, which takes several times as long and which `npm run lint` does.
 */
export function typeErrors(tsconfig: string): string {
  const { config } = ts.readConfigFile(tsconfig, ts.sys.readFile)
  const { fileNames, options, errors } = ts.parseJsonConfigFileContent(
    config,
    ts.sys,
    dirname(tsconfig),
    {},
    tsconfig,
  )
  const host = ts.createCompilerHost(options)
  // As tsc does. By default, every comment of every package is parsed.
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors
  const program = ts.createProgram(fileNames, options, host)
  const found = fileNames.flatMap((name) =>
    ts.getPreEmitDiagnostics(program, program.getSourceFile(name)),
  )
  return ts.formatDiagnostics([...errors, ...found], host)
}
