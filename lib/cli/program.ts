import { Command } from 'commander'
import { packageRoot } from '../core/package-root.ts'
import { doctorCommand } from './doctor.ts'
import { drawCommand } from './draw.ts'
import { ejectCommand } from './eject/eject.ts'
import { evalCommand } from './eval.ts'
import { ingestCommand } from './ingest.ts'
import { initCommand } from './init/init.ts'
import { readManifest } from './manifest.ts'
import { searchCommand } from './search.ts'

export function createProgram(): Command {
  return new Command('flowhost')
    .description('Sets up, inspects and ejects the Flowhost project in the working directory.')
    .version(readManifest(packageRoot).version ?? 'unknown')
    .addCommand(initCommand())
    .addCommand(ingestCommand())
    .addCommand(searchCommand())
    .addCommand(evalCommand())
    .addCommand(drawCommand())
    .addCommand(doctorCommand())
    .addCommand(ejectCommand())
}
