import { Command } from 'commander'
import { packageRoot } from '../core/package-root.ts'
import { backupCommand } from './backup/backup.ts'
import { restoreCommand } from './backup/restore.ts'
import { doctorCommand } from './doctor/doctor.ts'
import { drawCommand } from './draw.ts'
import { ejectCommand } from './eject/eject.ts'
import { evalCommand } from './eval.ts'
import { ingestCommand } from './ingest.ts'
import { initCommand } from './init/init.ts'
import { readManifest } from './manifest.ts'
import { runsCommand } from './runs.ts'
import { searchCommand } from './search.ts'
import { testCommand } from './test.ts'

export function createProgram(): Command {
  return new Command('flowhost')
    .description('Sets up, inspects and ejects the Flowhost project in the working directory.')
    .version(readManifest(packageRoot).version ?? 'unknown')
    .addCommand(initCommand())
    .addCommand(ingestCommand())
    .addCommand(searchCommand())
    .addCommand(evalCommand())
    .addCommand(testCommand())
    .addCommand(runsCommand())
    .addCommand(drawCommand())
    .addCommand(doctorCommand())
    .addCommand(backupCommand())
    .addCommand(restoreCommand())
    .addCommand(ejectCommand())
}
