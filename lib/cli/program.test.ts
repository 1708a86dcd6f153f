import { expect, it } from 'vitest'
import { createProgram } from './program.ts'

it('describes every command, argument and option', () => {
  const { commands } = createProgram()
  expect(commands.map((command) => command.name())).toEqual([
    'init',
    'ingest',
    'search',
    'eval',
    'test',
    'runs',
    'draw',
    'doctor',
    'backup',
    'restore',
    'eject',
  ])
  for (const command of commands) {
    expect(command.description()).not.toBe('')
    expect(command.helpInformation()).toContain('--help')
    const parts = [...command.registeredArguments, ...command.options]
    expect(parts.filter(({ description }) => !description)).toEqual([])
  }
})
