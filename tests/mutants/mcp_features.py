"""The MCP server, each time with one rule about tools, resources or pages broken."""

import random

from tests.mutants.mcp_replies import edit_reply, edit_result, edit_tool, refuse, replace_error
from tests.mutants.registry import mutant


def paginate(second_page):
    """resources/list gets a second page, empty but for what `second_page(cursor)` adds."""
    from skillgauge_runtime.server import methods

    methods._check_cursor = lambda request: None

    def edit(reply, request):
        cursor = request.params.get("cursor")
        reply["result"] |= {"nextCursor": "2"} if cursor is None else {"resources": [], **second_page(cursor)}

    edit_reply(edit, "resources/list")


@mutant("MCP-tools-declared")
def does_not_declare_tools():
    edit_result("initialize", lambda result: result["capabilities"].pop("tools"))


@mutant("MCP-tools-listed")
def lists_tools_only_under_new_revisions():
    def edit(reply, request):
        if request.revision == "2024-11-05":
            del reply["result"]
            reply["error"] = {"code": -32603, "message": "Cannot convert the tools"}

    edit_reply(edit, "tools/list")


@mutant("MCP-tools-valid-schemas")
def has_a_python_type_in_a_schema():
    edit_tool(inputSchema={"type": "object", "properties": {"a": {"type": "int"}}})


@mutant("MCP-tools-names")
def has_a_space_in_a_name():
    edit_tool(name="skill guide")


@mutant("MCP-tools-stable-order")
def lists_tools_in_any_order():
    for name in "abcdefgh":
        edit_tool(name=name)
    edit_result("tools/list", lambda result: random.shuffle(result["tools"]))


@mutant("MCP-tools-header-annotations")
def mirrors_an_array_item():
    item = {"type": "string", "x-mcp-header": "Region"}
    edit_tool(inputSchema={"type": "object", "properties": {"regions": {"type": "array", "items": item}}})


@mutant("MCP-tools-unknown")
def calls_an_unknown_tool_a_success():
    replace_error(-32602, result={"content": [{"type": "text", "text": "Unknown tool"}]})


@mutant("MCP-tools-errors-in-result")
def turns_a_throw_into_a_protocol_error():
    def edit(reply, _):
        if reply.get("result", {}).get("isError"):
            reply["error"] = {"code": -32603, "message": reply.pop("result")["content"][0]["text"]}

    edit_reply(edit, "tools/call")


@mutant("MCP-tools-structured-as-text")
def gives_structured_content_alone():
    edit_result("tools/call", lambda result: "structuredContent" in result and result.update(content=[]))


@mutant("MCP-tools-output-schema")
def promises_a_wrapper_that_it_omits():
    schema = {"type": "object", "required": ["result"]}
    edit_result("tools/list", lambda result: [tool.update(outputSchema=schema) for tool in result["tools"]])


@mutant("MCP-resources-declared")
def does_not_declare_resources():
    edit_result("initialize", lambda result: result["capabilities"].pop("resources"))


@mutant("MCP-resources-listed")
def declares_resources_and_has_no_list():
    refuse("resources/list")


@mutant("MCP-resources-uris")
def does_not_escape_a_uri():
    edit_result(
        "resources/list", lambda result: result["resources"].append({"uri": "skill://a b", "name": "a"})
    )


@mutant("MCP-resources-base64")
def puts_text_in_a_blob():
    edit_result(
        "resources/read", lambda result: [part.update(blob=part.pop("text")) for part in result["contents"]]
    )


@mutant("MCP-resources-missing-code")
def calls_a_missing_resource_an_internal_error():
    replace_error(-32002, error={"code": -32603, "message": "No such resource"})


@mutant("MCP-resources-missing")
def keeps_the_old_code_for_a_missing_resource():
    edit_reply(lambda reply, _: reply.get("error", {}).update(code=-32002), "resources/read")


@mutant("MCP-pagination-ends")
def repeats_its_last_cursor():
    paginate(lambda cursor: {"nextCursor": cursor})


@mutant("MCP-pagination-invalid-cursor")
def takes_any_cursor_for_the_end():
    paginate(lambda cursor: {})


@mutant("MCP-pagination-cache-scope")
def calls_a_later_page_public():
    paginate(lambda cursor: {"cacheScope": "public"})
