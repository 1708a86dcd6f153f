import '../lib/core/load-env.ts'
import { ingestCommand } from '../lib/ingest/ingest.ts'
import { runCommand } from '../lib/ingest/run-command.ts'

await runCommand(ingestCommand())
