import { Command } from 'commander'
import { packageRoot } from '../core/package-root.ts'
import { drawCommand } from './draw.ts'
import { evalCommand } from './eval.ts'
import { ingestCommand } from './ingest.ts'
import { readManifest } from './manifest.ts'
import { searchCommand } from './search.ts'

export function createProgram(): Command {
  return new Command('flowhost')
    .description('Sets up, inspects and ejects the Flowhost project in the working directory.')
    .version(readManifest(packageRoot).version ?? 'unknown')
    .addCommand(ingestCommand())
    .addCommand(searchCommand())
    .addCommand(evalCommand())
    .addCommand(drawCommand())
}
