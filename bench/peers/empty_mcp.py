"""An MCP server on the official SDK, set up as the hub's is, whose tools do next to nothing.

`python -m bench.peers.empty_mcp PORT FOLDER`. `empty` only replies, `commit` first syncs one row,
and `embedded` first makes the hub's own commit of an envelope, with no transport before it.
"""

import sys
from pathlib import Path
from typing import Any

import uvicorn
from mcp import types
from mcp.server import Server

from bench.peers.bare import Rows
from soma import Envelope, Hub
from soma_server.settings import Settings


def serve(port: int, folder: str) -> None:
    rows = Rows(Path(folder, "calls.db"))
    hub = Hub(f"{folder}/embedded", settings=Settings())
    tools = [
        types.Tool(name=name, input_schema={"type": "object"})
        for name in ("empty", "commit", "embedded")
    ]

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name == "commit":
            rows.commit()
        elif params.name == "embedded":
            hub.send(Envelope(**params.arguments or {}))
        return types.CallToolResult(
            content=[types.TextContent(text='{"ok":true}')], structured_content={"ok": True}
        )

    server = Server(
        "empty",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        get_tool_input_schema=lambda name: None,
    )
    app = server.streamable_http_app(json_response=True, stateless_http=True)
    uvicorn.run(app, port=port, log_level="warning", access_log=False, server_header=False)


if __name__ == "__main__":
    serve(int(sys.argv[1]), sys.argv[2])
