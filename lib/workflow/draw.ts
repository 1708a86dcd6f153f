import type { WorkflowGraph } from './graph.ts'

export interface Drawable {
  graph(): WorkflowGraph
}

/** Mermaid text for every step of a workflow, with the events that it accepts and emits. */
export function drawAllFlows(workflow: Drawable): string {
  return toMermaid(workflow.graph())
}

/** Mermaid text for the steps and events that a run has gone through. */
export function drawExecution(run: Drawable): string {
  const { nodes, edges } = run.graph()
  return toMermaid({
    nodes: nodes.filter(({ taken }) => taken),
    edges: edges.filter(({ taken }) => taken),
  })
}

function toMermaid({ nodes, edges }: WorkflowGraph): string {
  const names = new Map(nodes.map(({ id }, position) => [id, `n${position}`]))
  const shapes = nodes.map(({ id, kind, label }) => {
    const text = `"${escapeLabel(label)}"`
    return `  ${names.get(id)}${kind === 'step' ? `[${text}]` : `([${text}])`}`
  })
  const arrows = edges.map(({ from, to }) => `  ${names.get(from)} --> ${names.get(to)}`)
  return ['flowchart TD', ...shapes, ...arrows].join('\n')
}

/** Mermaid reads markup, directives and Markdown even inside quotes; its entity codes are inert. */
function escapeLabel(label: string): string {
  return label.replace(/[^\p{L}\p{M}\p{N} _.-]/gu, (character) => `#${character.codePointAt(0)};`)
}
