"""A test-only REST front over Qdrant's own engine (qdrant-edge-py).

The engine stores, filters, scores and fuses. This file adds what a server does around it: it
validates requests against Qdrant's OpenAPI description, and enforces the body limit and the strict
mode of Qdrant Cloud. It serves only the routes that Flowhost uses.

    python server.py --openapi qdrant-openapi.json [--port 0] [--api-key KEY]

It prints its URL once it listens.
"""

import argparse
import json
import re
import shutil
import signal
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from collection import Collection
from openapi import OpenApi, Refusal

BODY_LIMIT = 32 * 1024 * 1024

COLLECTION_ROUTES = {
    ("GET", ""): Collection.info,
    ("PATCH", ""): Collection.update,
    ("PUT", "/index"): Collection.create_index,
    ("PUT", "/points"): Collection.upsert,
    ("POST", "/points/delete"): Collection.delete,
    ("POST", "/points/count"): Collection.count,
    ("POST", "/points/scroll"): Collection.scroll,
    ("POST", "/points/query"): Collection.query,
}


class Qdrant:
    def __init__(self, openapi, folder):
        self.openapi = openapi
        self.folder = folder
        self.collections = {}
        self.aliases = {}
        self.lock = threading.Lock()

    def handle(self, method, target, body):
        url = urlsplit(target)
        if (method, url.path) == ("GET", "/collections"):
            return {"collections": [{"name": name} for name in self.collections]}
        if (method, url.path) == ("GET", "/aliases"):
            pairs = self.aliases.items()
            return {"aliases": [{"alias_name": a, "collection_name": c} for a, c in pairs]}
        if (method, url.path) == ("POST", "/collections/aliases"):
            self.openapi.validate(method, url.path, {}, body)
            for alias in (action["create_alias"] for action in body["actions"]):
                self.aliases[alias["alias_name"]] = alias["collection_name"]
            return True
        match = re.fullmatch(r"/collections/([^/]+)(.*)", url.path)
        if not match:
            raise Refusal(404, f"The test front has no route {method} {url.path}")
        name, rest = unquote(match[1]), match[2]
        query = parse_qs(url.query)
        self.openapi.validate(method, "/collections/{collection_name}" + rest, query, body)

        with self.lock:
            result = self.dispatch(method, name, rest, body)
        if result is not None:
            return result
        waited = query.get("wait") == ["true"]
        return {"operation_id": 0, "status": "completed" if waited else "acknowledged"}

    def dispatch(self, method, name, rest, body):
        if (method, rest) == ("PUT", ""):
            if name in self.collections or name in self.aliases:
                raise Refusal(409, f"Wrong input: Collection `{name}` already exists!")
            self.collections[name] = Collection(tempfile.mkdtemp(dir=self.folder), body)
            return True
        if (method, rest) == ("DELETE", ""):
            collection = self.collections.pop(name, None)
            self.aliases = {a: c for a, c in self.aliases.items() if c != name}
            if collection:
                collection.shard.close()
                shutil.rmtree(collection.folder)
            return collection is not None
        if (method, rest) not in COLLECTION_ROUTES:
            raise Refusal(404, f"The test front has no route {method} {rest}")
        name = self.aliases.get(name, name)
        if name not in self.collections:
            raise Refusal(404, f"Not found: Collection `{name}` doesn't exist!")
        return COLLECTION_ROUTES[method, rest](self.collections[name], body)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        try:
            if self.server.api_key and self.headers.get("api-key") != self.server.api_key:
                raise Refusal(401, "Invalid API key or JWT")
            if len(raw) > BODY_LIMIT:
                raise Refusal(400, f"JSON payload ({len(raw)} bytes) is larger than allowed")
            result = self.server.qdrant.handle(self.command, self.path, json.loads(raw or "null"))
            status, reply = 200, {"result": result, "status": "ok"}
        except Refusal as refusal:
            status, reply = refusal.status, {"status": {"error": str(refusal)}}
        except Exception as error:
            status, reply = 400, {"status": {"error": f"{type(error).__name__}: {error}"}}
        data = json.dumps({**reply, "time": 0}).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_PUT = do_POST = do_PATCH = do_DELETE = answer

    def log_message(self, *_):
        pass


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--openapi", required=True)
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--api-key")
    options = parser.parse_args()

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory(prefix="qdrant-front-") as folder:
        server = ThreadingHTTPServer(("127.0.0.1", options.port), Handler)
        server.qdrant = Qdrant(OpenApi(options.openapi), folder)
        server.api_key = options.api_key
        print(f"http://127.0.0.1:{server.server_port}", flush=True)
        try:
            server.serve_forever()
        finally:
            for collection in server.qdrant.collections.values():
                collection.shard.close()


if __name__ == "__main__":
    main()
