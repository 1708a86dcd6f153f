import type { Workflows } from '../../chat/answering/workflows.ts'
import type { User } from '../../chat/caller.ts'
import type { Routes } from '../resource.ts'
import { ParameterRefusal } from './error.ts'
import type { Model } from './schemas.ts'

export function modelRoutes(workflows: Workflows): Routes {
  return {
    '/v1/models': {
      GET: async ({ caller }) =>
        Response.json({ object: 'list', data: await listModels(workflows, caller.user) }),
    },
    '/v1/models/:model': {
      GET: async ({ caller, params: { model = '' } }) =>
        Response.json(await findModel(workflows, caller.user, model)),
    },
  }
}

export async function findModel(
  workflows: Workflows,
  user: User | null,
  id: string,
): Promise<Model> {
  const models = await listModels(workflows, user)
  const model = models.find((each) => each.id === id)
  if (model) return model
  const ids = models.map((each) => each.id).join(', ')
  const message = `There is no model named ${JSON.stringify(id.slice(0, 100))}. The models here are workflows. Choose one of: ${ids}.`
  throw new ParameterRefusal(404, 'model_not_found', 'model', message)
}

async function listModels(workflows: Workflows, user: User | null): Promise<Model[]> {
  const created = Math.floor(performance.timeOrigin / 1000)
  return [...(await workflows.catalog(user))].map(([id, { title, description }]) => {
    return { id, object: 'model', created, owned_by: 'flowhost', name: title, description }
  })
}
