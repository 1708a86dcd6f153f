import { z } from 'zod'

export interface UIConfig {
  /** Shown in the page's header and tab. */
  title?: string
  starterQuestions?: string[]
  /** Default: false. */
  enableFileUpload?: boolean
  /** The folder of components that render `data-*` parts. Default: none. */
  componentsDir?: string
  /** The folder of `header.tsx` and `footer.tsx`. Default: `layout`. */
  layoutDir?: string
  /** Lets this machine edit the workflow in the page, and shows errors and payloads in full. */
  devMode?: boolean
  /** Another name for `devMode`. */
  dev_mode?: boolean
  /** The file that dev mode edits. Default: `src/app/workflow.ts` or `app/src/workflow.ts`. */
  workflowFile?: string
  /** Shows a model's reasoning in the page, and streams it as `data-reasoning`. Default: false. */
  showReasoning?: boolean
}

export const uiConfigSchema = z.object({
  title: z.string().default('Flowhost'),
  starterQuestions: z.array(z.string()).default([]),
  enableFileUpload: z.boolean().default(false),
  componentsDir: z.string().optional(),
  layoutDir: z.string().default('layout'),
  devMode: z.boolean().optional(),
  dev_mode: z.boolean().optional(),
  workflowFile: z.string().optional(),
  showReasoning: z.boolean().default(false),
})
