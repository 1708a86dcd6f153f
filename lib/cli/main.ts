import '../core/load-env.ts'
import { createProgram } from './program.ts'
import { runCommand } from './run-command.ts'

void runCommand(createProgram())
