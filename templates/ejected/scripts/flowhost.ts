import '../lib/core/load-env.ts'
import { Command } from 'commander'
import { backupCommand } from '../lib/commands/backup/backup.ts'
import { restoreCommand } from '../lib/commands/backup/restore.ts'
import { ingestCommand } from '../lib/commands/ingest.ts'
import { runCommand } from '../lib/commands/run-command.ts'
import { testCommand } from '../lib/commands/test.ts'

const program = new Command('flowhost')
for (const command of [ingestCommand, testCommand, backupCommand, restoreCommand]) {
  program.addCommand(command())
}
await runCommand(program)
