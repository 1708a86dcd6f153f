export type { TableQuery } from './table-query.ts'
export { tableTool, type TableToolOptions, type TableToolResult } from './table-tool.ts'
