import { FlowhostError } from '../../core/error.ts'
import { TextNode } from '../../documents/index.ts'

export type TransformedNodes = readonly TextNode[] | Promise<readonly TextNode[]>

/** A step from documents to nodes: a splitter, or a function that changes, adds or drops nodes. */
export type Transformation =
  | { getNodesFromDocuments(documents: TextNode[]): TransformedNodes }
  | { transform(nodes: TextNode[]): TransformedNodes }
  | ((nodes: TextNode[]) => TransformedNodes)

/** Nodes without text are left out, since nothing could find them. */
export async function transform(
  documents: readonly TextNode[],
  steps: readonly Transformation[],
): Promise<TextNode[]> {
  let nodes = documents.map((document) => new TextNode(document))
  for (const step of steps) {
    const result = await apply(step, nodes)
    if (!Array.isArray(result)) {
      throw new FlowhostError(
        'invalid_option',
        'A transformation is a splitter, or a function that takes nodes and returns nodes. An embedding model goes in embedModel.',
      )
    }
    nodes = result.map((node) => new TextNode(node))
  }
  return nodes.filter((node) => node.text.trim())
}

function apply(step: Transformation, nodes: TextNode[]): TransformedNodes | undefined {
  if (typeof step === 'function') return step(nodes)
  if ('getNodesFromDocuments' in step) return step.getNodesFromDocuments(nodes)
  return step.transform?.(nodes)
}
