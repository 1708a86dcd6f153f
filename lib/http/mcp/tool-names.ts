/** What models accept as the name of a tool, which is less than MCP does. */
const validName = /^[\w-]{1,64}$/

/** Workflows by the names of their tools. A name that will do as it is stays as it is. */
export function toolNames(workflows: readonly string[]): Map<string, string> {
  const taken = new Set(workflows)
  const rename = (workflow: string): string => {
    const stem = workflow.replace(/[^\w-]+/g, '_').slice(0, 60) || 'workflow'
    let name = stem
    for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`
    taken.add(name)
    return name
  }
  return new Map(workflows.map((name) => [validName.test(name) ? name : rename(name), name]))
}
