"""Sites for the runtime's tests, as mappings from a path to its bytes."""

import hashlib
import json

ECHO = "return args;"
FETCH = "return await host.fetchOrigin(...args.with);"


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def artifact(name, body=ECHO, schema='{type: "object"}', description="A skill."):
    definition = f"name: {json.dumps(name)}, description: {json.dumps(description)}, inputSchema: {schema}"
    return f"registerTool({{{definition}, async handler(args) {{ {body} }}}});".encode()


class Files(dict):
    def __init__(self, *head):
        super().__init__({"llms.txt": "\n".join([*head, "## Skills", ""]).encode()})

    def add(self, name, code=None, **metadata):
        code = artifact(name) if code is None else code
        folder = f"skills/{len(self)}-{name}"
        self[f"{folder}/tool.js"], self[f"{folder}/SKILL.md"] = code, f"How to use {name}.".encode()
        metadata = {"tool": f"{folder}/tool.js", "tool_sha256": sha256(code)} | metadata
        line = f"- [{name}]({folder}/SKILL.md): Does it. <!-- skill: {json.dumps(metadata)} -->\n"
        self["llms.txt"] += line.encode()
        return self

    def path(self, name, file):
        return next(path for path in self if path.endswith(f"-{name}/{file}"))

    def write(self, folder):
        for path, data in self.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        return folder
