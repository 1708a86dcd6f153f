import type { ArtifactEdits } from '../chat/conversations/artifact-edits.ts'
import { artifactEditRequestSchema } from '../protocol/artifact-edit.ts'
import { readJson } from './read-body.ts'
import type { Routes } from './resource.ts'

export function artifactRoutes(edits: ArtifactEdits): Routes {
  return {
    '/api/chats/:id/artifacts': {
      async POST(call) {
        const edit = await readJson(call, artifactEditRequestSchema)
        return Response.json(await edits.add(call.caller, call.params.id ?? '', edit, call.hold))
      },
    },
  }
}
