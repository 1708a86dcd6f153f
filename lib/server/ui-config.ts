import { z } from 'zod'
import { isColour } from './accent.ts'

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
  /** The page's language, such as `de` or `fr-CH`. Default: the browser's. */
  locale?: string
  /** Texts to show in place of the page's own, by their English wording. A plural has its forms. */
  strings?: Record<string, string | Partial<Record<Intl.LDMLPluralRule, string>>>
  /** Shown beside the title: an image file of the project, or a URL. */
  logo?: string
  /** Shown in the browser's tab: an image file of the project, or a URL. */
  favicon?: string
  /** The colour of buttons and links, such as `#7c3aed`. */
  accentColor?: string
}

export function wantsDevMode({ devMode, dev_mode }: UIConfig): boolean {
  return devMode ?? dev_mode ?? false
}

const localeSchema = z.string().transform((tag, context) => {
  try {
    return new Intl.Locale(tag).toString()
  } catch {
    context.addIssue('Give a language tag, such as de or fr-CH')
    return z.NEVER
  }
})

const translationSchema = z.union(
  [z.string(), z.partialRecord(z.enum(['zero', 'one', 'two', 'few', 'many', 'other']), z.string())],
  { error: 'Give a text, or plural forms such as { one, other }' },
)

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
  locale: localeSchema.optional(),
  strings: z.record(z.string(), translationSchema).optional(),
  logo: z.string().min(1).optional(),
  favicon: z.string().min(1).optional(),
  accentColor: z
    .string()
    .refine(isColour, 'Give an opaque colour: a hex code, rgb(), hsl() or a CSS name')
    .optional(),
})
