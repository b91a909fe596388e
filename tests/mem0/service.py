"""Hosted Mem0 behind respx, after its published OpenAPI description."""

import ast
import json
import threading
import uuid
from datetime import UTC, datetime

import httpx

from meclear_guard.text.words import content_words

HOST = "http://127.0.0.1:9"
IDS = ("user_id", "agent_id", "app_id", "run_id")


class Service:
    """An add with extraction stays pending until `finish`, and stores each message as a fact."""

    def __init__(self):
        self.rows, self.events, self.requests = {}, {}, []
        self.linked, self.sources = {}, {}
        self.queue_raw_adds = self.events_fail = False
        self._lock = threading.Lock()

    def __call__(self, request):
        body = json.loads(request.content or "{}")
        query = dict(request.url.params)
        with self._lock:
            self.requests.append((request.method, request.url.path, body | query))
            reply = self._route(request.method, request.url.path.strip("/").split("/"), body, query)
        return reply if isinstance(reply, httpx.Response) else httpx.Response(200, json=reply)

    def finish(self):
        for event in self.events.values():
            if event["status"] == "PENDING" and "payload" in event:
                event.update(status="SUCCEEDED", results=self._store(event["payload"]))

    def _route(self, method, path, body, query):
        match method, path:
            case "GET", ["v1", "ping"]:
                return {"org_id": "org", "project_id": "project", "user_email": "dev@example.org"}
            case "POST", ["v3", "memories", "add"]:
                return self._add(body)
            case "POST", ["v1", "memories"]:
                reply = self._add(body)
                return {"results": reply.get("results", [reply])}
            case "POST", ["v2" | "v3", "memories", "search"]:
                return self._search(body)
            case "GET", ["api", "v1", "orgs", _, "org", _, "project", "dream", _, id, "sources"]:
                return {"memory_id": id, "sources": [{"id": one} for one in self.sources[id]]}
            case "POST", ["v2" | "v3", "memories"]:
                return self._page(body, int(query.get("page", 1)), int(query.get("page_size", 100)))
            case "GET", ["v1", "event", id]:
                return self._event(id)
            case "DELETE", ["v1", "memories"]:
                return self._drop_all(query)
            case "DELETE", ["v2", "entities", kind, name]:
                return self._drop(self._matching({f"{kind}_id": name}))
            case "GET", ["v1", "entities"]:
                names = {row["user_id"] for row in self.rows.values()}
                return {"results": [{"type": "user", "name": name} for name in names]}
            case "DELETE", ["v1", "batch"]:
                return self._drop([self.rows[one["memory_id"]] for one in body["memories"]])
            case "PUT", ["v1", "batch"]:
                for one in body["memories"]:
                    self.rows[one["memory_id"]]["memory"] = one["text"]
                return {"message": "Updated"}
            case _, ["v1", "memories", id, *_] if len(id) != 36:
                return httpx.Response(400, json={"error": "memory_id should be a valid UUID"})
            case "GET", ["v1", "memories", id] if id in self.rows:
                return _shown(self.rows[id], body, "session_id")
            case "GET", ["v1", "memories", id, "history"] if id in self.rows:
                return [{"memory_id": id, "new_memory": self.rows[id]["memory"], "event": "ADD"}]
            case "PUT", ["v1", "memories", id] if id in self.rows:
                self.rows[id]["memory"] = body.get("text", self.rows[id]["memory"])
                return self.rows[id]
            case "DELETE", ["v1", "memories", id] if id in self.rows:
                linked = self.linked.get(id, []) if query.get("delete_linked") else []
                return self._drop([self.rows[one] for one in (id, *linked)])
        return httpx.Response(404, json={"error": "Not found"})

    def _add(self, body):
        if body.get("infer") is False and not self.queue_raw_adds:
            return {"message": "Stored", "status": "SUCCEEDED", "results": self._store(body)}
        id = str(uuid.uuid4())
        self.events[id] = {"id": id, "status": "PENDING", "payload": body, "results": []}
        return {"status": "PENDING", "event_id": id}

    def _event(self, id):
        if self.events_fail:
            return httpx.Response(503)
        event = dict(self.events[id])
        if self.queue_raw_adds:
            self.finish()
        if doomed := self.events[id].pop("doomed", None):
            self._drop(doomed)
        if "payload" not in event:
            self.events[id]["status"] = "SUCCEEDED"
        return {name: value for name, value in event.items() if name != "doomed"}

    def _drop_all(self, query):
        """With metadata, the rows stay until the event has been looked up once."""
        doomed = self._matching({key: query[key] for key in IDS if key in query})
        id = str(uuid.uuid4())
        self.events[id] = {"id": id, "status": "PENDING"}
        if "metadata" in query:
            wanted = ast.literal_eval(query["metadata"])
            self.events[id]["doomed"] = [row for row in doomed if row["metadata"] == wanted]
        else:
            self._drop(doomed)
        return {"message": "Delete in progress.", "event_id": id}

    def _store(self, body):
        results = []
        for message in body["messages"]:
            ids = {key: (body | body.get("filters", {})).get(key) for key in IDS}
            if body.get("infer", True) and ids["user_id"] and ids["agent_id"]:
                ids["agent_id" if message["role"] == "user" else "user_id"] = None
            if self._matching({**ids, "memory": message["content"]}):
                continue
            now = datetime.now(UTC)
            created = datetime.fromtimestamp(body.get("timestamp", now.timestamp()), UTC)
            id = str(uuid.uuid4())
            self.rows[id] = {
                "id": id,
                "memory": message["content"],
                "metadata": body.get("metadata"),
                "created_at": created.isoformat(),
                "updated_at": now.isoformat(),
                **ids,
            }
            results.append({"id": id, "data": {"memory": message["content"]}, "event": "ADD"})
        return results

    def _search(self, body):
        if not 1 <= (k := body.get("top_k", body.get("limit", 10))) <= 1000:
            return httpx.Response(400, json={"error": "top_k is out of range"})
        words = set(content_words(body["query"]))

        def score(row):
            own = set(content_words(row["memory"]))
            return len(own & words) / len(own | words)

        ranked = sorted(self._matching(_filters(body)), key=score, reverse=True)[:k]
        return {"results": [_shown({**row, "score": score(row)}, body, "run_id") for row in ranked]}

    def _page(self, body, page, size):
        if size > 200:
            return httpx.Response(400, json={"error": "page_size is out of range"})
        found = self._matching(_filters(body))
        found = [row for row in found if body.get("include_merged") or not row.get("merged")]
        return {
            "count": len(found),
            "next": f"{HOST}/v3/memories/?page={page + 1}" if page * size < len(found) else None,
            "previous": f"{HOST}/v3/memories/?page={page - 1}" if page > 1 else None,
            "results": [
                _shown(row, body, "session_id") for row in found[(page - 1) * size :][:size]
            ],
        }

    def _matching(self, filters):
        return [row for row in self.rows.values() if matches(row, filters)]

    def _drop(self, rows):
        for row in rows:
            del self.rows[row["id"]]
        return {"message": "Deleted"}


def matches(row, filters):
    def holds(key, value):
        if key in ("AND", "OR"):
            return (all if key == "AND" else any)(matches(row, part) for part in value)
        if isinstance(value, dict) and key != "metadata":
            return row[key] in value["in"]
        return row[key] is not None if value == "*" else row[key] == value

    return all(holds(key, value) for key, value in filters.items())


def _filters(body):
    return {key: body[key] for key in IDS if key in body} | body.get("filters", {})


def _shown(row, body, run_key):
    row = {run_key if key == "run_id" else key: value for key, value in row.items()}
    return {key: row[key] for key in row if key in body.get("fields", row)}
