export { GET, generateStaticParams } from '../../../_chat/source-viewer/pdf/assets-route.ts'

export const dynamic = 'force-static'
export const dynamicParams = false
