import { ComponentFolder } from '../compiler/component-folder.ts'
import { Refusal } from './refusal.ts'
import type { Routes } from './resource.ts'

export interface ComponentOptions {
  componentsDir?: string
  layoutDir?: string
  devMode?: boolean
}

/** Browsers keep the answer, and ask each time whether it still holds. */
const revalidate = { 'Cache-Control': 'private, no-cache' }

/** `/api/components` and `/api/layout`: all of a folder's components, or one by its type. */
export function componentRoutes({ componentsDir, layoutDir, devMode }: ComponentOptions): Routes {
  const components = new ComponentFolder(componentsDir, { readable: devMode })
  const layout = new ComponentFolder(layoutDir, { readable: devMode, types: ['header', 'footer'] })
  return { ...folderRoutes('/api/components', components), ...folderRoutes('/api/layout', layout) }
}

function folderRoutes(path: string, folder: ComponentFolder): Routes {
  return {
    [path]: {
      async GET({ url }) {
        const files = await folder.list()
        const namesOnly = url.searchParams.get('compile') === 'false'
        const body = namesOnly
          ? files
          : await Promise.all(files.map((file) => folder.compile(file)))
        return Response.json(body, { headers: revalidate })
      },
    },
    [`${path}/:type`]: {
      async GET({ request, params }) {
        const file = (await folder.list()).find(({ type }) => type === params.type)
        if (!file) {
          throw new Refusal(404, 'not_found', `There is no such component. GET ${path} lists them.`)
        }
        const component = await folder.compile(file)
        const headers = { ...revalidate, ETag: `"${component.hash}"` }
        return request.headers.get('If-None-Match')?.includes(headers.ETag)
          ? new Response(null, { status: 304, headers })
          : Response.json(component, { headers })
      },
    },
  }
}
