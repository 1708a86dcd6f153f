/** Why some code was refused. Lines and columns count from 1. */
export interface CodeProblem {
  message: string
  /** Relative to the working directory. */
  file?: string
  line?: number
  column?: number
  lineText?: string
}

export interface ComponentFile {
  /** The file's name without its extension: a part's type without `data-`, or a layout section. */
  type: string
  filename: string
}

export interface ComponentBundle {
  /** A CommonJS module that requires only `pageModules`. */
  code: string
  css: string
  /** `css` applies inside elements whose `scopeAttribute` has this value. */
  scope: string
}

/** An entry of `GET /api/components` or `GET /api/layout`. */
export type CompiledComponent = ComponentFile & {
  /** Changes whenever the rest does. */
  hash: string
} & (ComponentBundle | { error: string })

/** What the page hands to compiled components, so that there is one React. */
export const pageModules = [
  'react',
  'react/jsx-runtime',
  'react-dom',
  'react-dom/client',
  '@/lib/utils',
] as const

export type PageModule = (typeof pageModules)[number]

export const scopeAttribute = 'data-flowhost-scope'

export function scopeSelector(scope: string): string {
  return `[${scopeAttribute}="${scope}"]`
}

/** `GET` and `PUT /api/dev/files/workflow` */
export interface WorkflowFile {
  content: string
  file_path: string
  /** Milliseconds since the epoch. */
  last_modified: number
  /** Why the code on disk is not the code that runs. Empty when it is. */
  problems: CodeProblem[]
}
