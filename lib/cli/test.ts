import { readFile } from 'node:fs/promises'
import { Command } from 'commander'
import type { User } from '../chat/caller.ts'
import { FlowhostError, messageOf } from '../core/error.ts'
import { parseJson } from '../core/json.ts'
import { printable } from '../core/printable.ts'
import { currentScope } from '../core/scope.ts'
import { describeIssues } from '../core/zod-issues.ts'
import { requireLlm } from '../llm/settings.ts'
import { type TestCase, testCaseSchema } from '../protocol/people.ts'
import type { ServerSettings } from '../server/settings.ts'
import { checkAnswer, type Verdict } from '../testing/check-answer.ts'
import { openTestChat } from '../testing/test-chat.ts'
import { entryOption } from './entry-file.ts'
import { inProject, withLogsOnStandardError } from './project.ts'

interface TestOptions {
  judge?: boolean
  groups?: string
  json?: boolean
  entry?: string
}

interface Result extends Verdict {
  line: number
  question: string
}

export function testCommand(): Command {
  return new Command('test')
    .description("run saved questions through the project's workflows, and check the answers")
    .argument('<cases>', 'a file with one JSON case on each line, as the admin page exports')
    .option('--judge', "also have the project's model judge each answer")
    .option('--groups <names>', 'ask as a member of these groups where a case names no user')
    .option('--json', 'print the results as JSON')
    .addOption(entryOption())
    .action(async (file: string, options: TestOptions) => {
      const cases = await readCases(file)
      await inProject((settings) => test(cases, settings, options), options.entry, { strict: true })
    })
}

export async function test(
  cases: Map<number, TestCase>,
  settings: ServerSettings | undefined,
  { judge = false, groups, json }: TestOptions,
): Promise<void> {
  if (!settings) {
    const message =
      'Found no file that starts a ChatServer. Run this in your project, or name the file with --entry.'
    throw new FlowhostError('no_entry', message)
  }
  if (judge) requireLlm()
  // Where people sign in, a factory counts on having a user.
  const hasUser = groups !== undefined || settings.auth !== undefined
  const tester = hasUser
    ? { id: 'test', groups: groups?.split(',').map((name) => name.trim()) ?? [] }
    : undefined
  const results: Result[] = []
  for (const [line, each] of cases) {
    const verdict = await withLogsOnStandardError(() =>
      run(each, each.user ?? tester, settings, judge),
    )
    const result = { line, question: each.question, ...verdict }
    results.push(result)
    if (!json) console.log(describe(result))
  }
  if (results.some(({ status }) => status === 'fail')) process.exitCode = 1
  console.log(json ? JSON.stringify({ results }, null, 2) : `\n${summaryOf(results)}`)
}

/** By line. */
export async function readCases(file: string): Promise<Map<number, TestCase>> {
  const content = await readFile(file, 'utf8')
  const cases = new Map<number, TestCase>()
  for (const [index, text] of content.split('\n').entries()) {
    if (!text.trim()) continue
    const value = parseJson(text.trim())
    const { data, error } = testCaseSchema.safeParse(value)
    if (error) {
      const reason =
        value === undefined ? 'It is not JSON. Keep each case on one line.' : describeIssues(error)
      throw new FlowhostError(
        'invalid_case',
        `Line ${index + 1} of ${file} is not a case. ${reason}`,
      )
    }
    cases.set(index + 1, data)
  }
  if (cases.size === 0) throw new FlowhostError('invalid_case', `${file} holds no case.`)
  return cases
}

/** Its chat is kept in memory, and no tool that needs approval is approved. */
async function run(
  each: TestCase,
  user: User | undefined,
  settings: ServerSettings,
  judge: boolean,
): Promise<Verdict> {
  const chat = openTestChat(settings, user, currentScope().app)
  try {
    const answer = await chat.send(each.question, { workflow: each.workflow })
    return await checkAnswer(each, answer, { judge })
  } catch (error) {
    return { status: 'fail', problems: [messageOf(error)] }
  } finally {
    await chat.close()
  }
}

function describe({ status, line, question, problems }: Result): string {
  const head = `${status.padEnd(10)}line ${line}: ${printable(question).slice(0, 80)}`
  return [head, ...problems.map((problem) => `${' '.repeat(10)}${printable(problem)}`)].join('\n')
}

function summaryOf(results: Result[]): string {
  const count = (wanted: Result['status']): number =>
    results.filter(({ status }) => status === wanted).length
  const unchecked = count('unchecked') > 0 ? `, ${count('unchecked')} with nothing to check` : ''
  return `${count('pass')} passed, ${count('fail')} failed${unchecked}`
}
