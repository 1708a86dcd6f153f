import { graphlib, layout } from '@dagrejs/dagre'
import { useId, useMemo } from 'react'
import type { Graph } from '../../../lib/protocol/api.ts'
import { t } from '../text/text.ts'

interface Point {
  x: number
  y: number
}

const nodeHeight = 28
const characterWidth = 7
/** A wide graph shrinks to fit until its labels would be hard to read, and then scrolls. */
const smallestScale = 0.7

function place({ nodes, edges }: Graph) {
  const drawing = new graphlib.Graph()
  drawing.setGraph({ ranksep: 34, nodesep: 12, marginx: 16, marginy: 16 })
  for (const { id, label } of nodes) {
    drawing.setNode(id, { width: label.length * characterWidth + 24, height: nodeHeight })
  }
  for (const { from, to } of edges) drawing.setEdge(from, to, {})
  layout(drawing)
  const { width, height }: { width: number; height: number } = drawing.graph()
  return {
    width,
    height,
    nodes: nodes.map((node) => {
      const { x, y, width }: Point & { width: number } = drawing.node(node.id)
      return { ...node, x, y, width }
    }),
    edges: edges.map((edge) => ({ ...edge, path: curve(drawing.edge(edge.from, edge.to).points) })),
  }
}

/** A smooth line from the first point to the last that bends towards those between. */
function curve(points: Point[]): string {
  const segments = points.map(({ x, y }, index) => {
    const next = points[index + 1]
    if (index === 0) return `M${x},${y}`
    return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`
  })
  return segments.join(' ')
}

/** Steps as boxes and events as pills, with the path that the run took in the accent colour. */
export default function WorkflowGraph({ graph }: { graph: Graph }) {
  const { width, height, nodes, edges } = useMemo(() => place(graph), [graph])
  const arrow = useId()
  const taken = nodes.filter((node) => node.taken && node.kind === 'step').map(({ label }) => label)
  return (
    <div tabIndex={0} className="max-h-128 overflow-auto -outline-offset-2">
      <svg
        role="img"
        aria-label={t("The workflow's graph. Steps taken: {steps}", { steps: taken.join(', ') })}
        viewBox={`0 0 ${width} ${height}`}
        style={{ maxWidth: width, minWidth: width * smallestScale }}
        className="mx-auto text-xs"
      >
        {[true, false].map((isTaken) => (
          <marker
            key={String(isTaken)}
            id={`${arrow}-${isTaken}`}
            refX="5"
            refY="2.5"
            markerWidth="5"
            markerHeight="5"
            orient="auto"
          >
            <path d="M0,0 5,2.5 0,5z" className={isTaken ? 'fill-primary' : 'fill-input'} />
          </marker>
        ))}
        {edges.map(({ path, taken }, index) => (
          <path
            key={index}
            d={path}
            fill="none"
            strokeWidth={1.25}
            strokeDasharray={taken ? undefined : 3}
            markerEnd={`url(#${arrow}-${taken})`}
            className={taken ? 'stroke-primary' : 'stroke-input'}
          />
        ))}
        {nodes.map((node) => (
          <Node key={node.id} node={node} />
        ))}
      </svg>
    </div>
  )
}

function Node({ node }: { node: Graph['nodes'][number] & Point & { width: number } }) {
  const { x, y, width, kind, label, taken } = node
  const isFilled = taken && kind === 'step'
  const ink = isFilled
    ? 'fill-primary-foreground'
    : taken
      ? 'fill-foreground'
      : 'fill-muted-foreground'
  return (
    <g transform={`translate(${x} ${y})`}>
      <rect
        x={-width / 2}
        y={-nodeHeight / 2}
        width={width}
        height={nodeHeight}
        rx={kind === 'step' ? 6 : nodeHeight / 2}
        strokeDasharray={taken ? undefined : 3}
        className={`${isFilled ? 'fill-primary' : 'fill-card'} ${taken ? 'stroke-primary' : 'stroke-input'}`}
      />
      <text textAnchor="middle" dominantBaseline="central" className={ink}>
        {label}
      </text>
    </g>
  )
}
