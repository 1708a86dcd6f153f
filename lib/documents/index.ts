export { type FileReader, type ReaderResult, registerReader } from './custom-readers.ts'
export { type DirectoryReaderOptions, SimpleDirectoryReader } from './directory-reader.ts'
export {
  Document,
  type Metadata,
  MetadataMode,
  type NodeWithScore,
  TextNode,
  type TextNodeInit,
} from './document.ts'
export { type FileLimits, setFileLimits } from './file-limits.ts'
export type { JsonOptions } from './formats/json.ts'
export { JSONReader } from './json-reader.ts'
export type { ReadProgress, ReadWarning } from './reading.ts'
export { SentenceSplitter, type SentenceSplitterOptions } from './splitting/sentence-splitter.ts'
export type { Skipped } from './skipped.ts'
