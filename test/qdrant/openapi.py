"""Checks requests against Qdrant's OpenAPI description."""

import json

import jsonschema_rs


class Refusal(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


def to_json_schema(node):
    """Rewrites OpenAPI's `nullable`, and forbids unknown keys, which a server would ignore."""
    if isinstance(node, list):
        return [to_json_schema(item) for item in node]
    if not isinstance(node, dict):
        return node
    schema = {key: to_json_schema(value) for key, value in node.items()}
    if schema.get("type") == "object" and "properties" in schema:
        schema.setdefault("additionalProperties", False)
    if schema.pop("nullable", False):
        return {"anyOf": [schema, {"type": "null"}]} if schema else {"type": "null"}
    return schema


class OpenApi:
    def __init__(self, path):
        with open(path, encoding="utf-8") as file:
            self.description = json.load(file)
        self.components = {"schemas": to_json_schema(self.description["components"]["schemas"])}
        self.validators = {}

    def validate(self, method, path, query, body):
        operation = self.description["paths"].get(path, {}).get(method.lower())
        if not operation:
            raise Refusal(404, f"Qdrant has no route {method} {path}")
        known = {parameter["name"] for parameter in operation.get("parameters", [])}
        if unknown := set(query) - known:
            raise Refusal(400, f"Unknown query parameters: {sorted(unknown)}")
        if "requestBody" not in operation:
            return
        if (method, path) not in self.validators:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            self.validators[method, path] = jsonschema_rs.Draft7Validator(
                {"allOf": [schema], "components": self.components}, validate_formats=False
            )
        validator = self.validators[method, path]
        if not validator.is_valid(body):
            error = next(validator.iter_errors(body))
            raise Refusal(400, f"Format error in JSON body at {error.instance_path}")
