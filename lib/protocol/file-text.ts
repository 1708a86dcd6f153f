/** What a file route answers with `?as=text`: the file as the index reads it. */
export interface FileText {
  /** Its sections, slides or sheets. `metadata` has their places, under the names that nodes use. */
  sections: { text: string; metadata: Record<string, unknown> }[]
  /** What could not be read, and why. */
  problems: string[]
}
