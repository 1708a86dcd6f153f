"""Translates REST bodies into calls of Qdrant's engine. What it cannot translate, it refuses."""

import qdrant_edge as edge

from openapi import Refusal

INDEX_TYPES = {"keyword": "Keyword", "integer": "Integer", "float": "Float"}
MATCH_INDEXES = {str: "keyword", int: "integer"}


def only(body, *keys):
    if unknown := set(body) - set(keys):
        raise Refusal(400, f"The test front does not translate {sorted(unknown)}")
    return body


def to_vector(vector):
    return edge.SparseVector(**vector) if isinstance(vector, dict) else vector


class Collection:
    def __init__(self, folder, settings):
        only(settings, "vectors", "sparse_vectors", "shard_number", "metadata")
        self.folder = folder
        self.settings = settings
        self.indexes = {}
        dense = {
            name: edge.EdgeVectorParams(params["size"], getattr(edge.Distance, params["distance"]))
            for name, params in settings.get("vectors", {}).items()
        }
        sparse = {
            name: edge.EdgeSparseVectorParams(
                modifier=edge.Modifier.Idf if params.get("modifier") == "idf" else None
            )
            for name, params in settings.get("sparse_vectors", {}).items()
        }
        config = edge.EdgeConfig(dense or None, sparse or None, wal_enabled=False)
        self.shard = edge.EdgeShard.create(folder, config)

    def info(self, _):
        params = {key: self.settings.get(key) for key in ("vectors", "sparse_vectors")}
        return {
            "status": "green",
            "points_count": self.count({})["count"],
            "config": {"params": params, "metadata": self.settings.get("metadata")},
            "payload_schema": {key: {"data_type": kind} for key, kind in self.indexes.items()},
        }

    def update(self, body):
        self.settings.setdefault("metadata", {}).update(only(body, "metadata")["metadata"])
        return True

    def create_index(self, body):
        field, kind = body["field_name"], body["field_schema"]
        schema = getattr(edge.PayloadSchemaType, INDEX_TYPES[kind])
        self.shard.update(edge.UpdateOperation.create_field_index(field, schema))
        self.indexes[field] = kind

    def upsert(self, body):
        points = [
            edge.Point(
                point["id"],
                {name: to_vector(vector) for name, vector in point["vector"].items()},
                point.get("payload"),
            )
            for point in only(body, "points")["points"]
        ]
        self.shard.update(edge.UpdateOperation.upsert_points(points))

    def delete(self, body):
        selected = self.filter(only(body, "filter")["filter"])
        self.shard.update(edge.UpdateOperation.delete_points_by_filter(selected))

    def count(self, body):
        request = edge.CountRequest(filter=self.filter(only(body, "filter", "exact").get("filter")))
        return {"count": self.shard.count(request)}

    def scroll(self, body):
        only(body, "filter", "offset", "limit", "with_payload", "with_vector")
        request = edge.ScrollRequest(**{**body, "filter": self.filter(body.get("filter"))})
        records, offset = self.shard.scroll(request)
        return {
            "points": [
                {"id": str(record.id), "payload": record.payload, "vector": record.vector}
                for record in records
            ],
            "next_page_offset": offset and str(offset),
        }

    def query(self, body):
        stage = {key: value for key, value in body.items() if key != "with_payload"}
        request = edge.QueryRequest(**self.stage(stage), with_payload=body.get("with_payload"))
        return {
            "points": [
                {"id": str(point.id), "score": point.score, "payload": point.payload}
                for point in self.shard.query(request)
            ]
        }

    def stage(self, body):
        query = only(body, "query", "using", "prefetch", "filter", "limit")["query"]
        if query == {"fusion": "dbsf"}:
            scoring = edge.Fusion.Dbsf()
        else:
            scoring = edge.Query.Nearest(to_vector(query), body.get("using"))
        return {
            "query": scoring,
            "prefetches": [edge.Prefetch(**self.stage(each)) for each in body.get("prefetch", [])],
            "filter": self.filter(body.get("filter")),
            "limit": body.get("limit", 10),
        }

    def filter(self, body):
        if body is None:
            return None
        clauses = only(body, "must", "should", "must_not").items()
        return edge.Filter(**{name: [self.condition(each) for each in of] for name, of in clauses})

    def condition(self, body):
        if "key" not in body:
            return self.filter(body)
        key = only(body, "key", "match", "range")["key"]
        if "range" in body:
            self.require_index(key, "integer", "float")
            return edge.FieldCondition(key, range=edge.RangeFloat(**body["range"]))
        match = only(body["match"], "value", "any")
        for value in match.get("any", [match.get("value")]):
            self.require_index(key, MATCH_INDEXES[type(value)])
        test = edge.MatchAny(match["any"]) if "any" in match else edge.MatchValue(match["value"])
        return edge.FieldCondition(key, match=test)

    def require_index(self, key, *kinds):
        """Strict mode, as Qdrant Cloud has it."""
        if self.indexes.get(key) not in kinds:
            raise Refusal(400, f'Index required but not found for "{key}" of one of: {kinds}')
