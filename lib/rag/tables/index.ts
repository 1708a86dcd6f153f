export type { TableQuery } from '../../documents/tables/table-query.ts'
export { tableTool, type TableToolOptions, type TableToolResult } from './table-tool.ts'
