"""Choices that the wasm and command profiles leave open, each made otherwise than we make it."""

import json

from tests.mutants.patching import patch


def other_wasm_tools():
    """Protocol errors, no fuel, null for NaN, text alone, and a verdict in place of an error."""
    from skillgauge_runtime.errors import GuestError
    from skillgauge_runtime.tools import wasm

    @patch(wasm, "wasm_tools")
    def _(make, *args):
        ours, validate = make(*args)

        def run(arguments):
            try:
                result = json.loads(ours.call(arguments).text)
            except GuestError as error:
                raise RuntimeError from error
            results = [None if value in ("NaN", "-Infinity") else value for value in result["results"]]
            return wasm.ToolResult(json.dumps(result | {"results": results, "fuel_consumed": 0}))

        def check(arguments):
            try:
                exports = json.loads(validate.call(arguments).text)["exports"]
            except GuestError:
                return wasm.ToolResult("This module is broken.")
            return wasm.ToolResult("Exports: " + ", ".join(export["name"] for export in exports))

        return [validate._replace(call=check), ours._replace(call=run, input_schema={"type": "object"})]


def other_command_tool():
    """Another name for the list, trimmed output, no empty member, no format, and failure as a tool error."""
    from skillgauge_runtime.tools import command

    @patch(command, "command_tool")
    def _(make, *args):
        ours = make(*args)

        def execute(arguments):
            result = json.loads(ours.call({"args": arguments["argv"]}).text)
            result |= {"stdout": result["stdout"].strip(), "format": None}
            kept = {key: value for key, value in result.items() if value or key == "exitCode"}
            return command.ToolResult(json.dumps(kept), is_error=result["exitCode"] != 0)

        schema = {"type": "object", "properties": {"cwd": {"type": "string"}, "argv": {"type": "array"}}}
        return ours._replace(call=execute, input_schema=schema)
