"""The same small agent in each framework. Each is imported late, since that takes seconds."""


def with_pydantic_ai(own=(), held=(), model="openai:gpt-5.4", **options):
    from pydantic_ai import Agent, DeferredToolRequests, Tool

    from soma_client.frameworks.pydantic_ai import handler

    tools = [*own, *(Tool(each, requires_approval=True) for each in held)]
    output = [str, DeferredToolRequests]
    return handler(Agent(model, tools=tools, output_type=output, defer_model_check=True), **options)


def with_openai_agents(own=(), held=(), **options):
    from agents import Agent, RunConfig, function_tool

    from soma_client.frameworks.openai_agents import handler

    tools = [function_tool(each, needs_approval=each in held) for each in (*own, *held)]
    agent = Agent(name="finder", model="gpt-5.4", tools=tools)
    return handler(agent, run_config=RunConfig(tracing_disabled=True), **options)


def with_langgraph(own=(), held=(), team=(), blocking=False, **options):
    from langchain_openai import ChatOpenAI
    from langgraph.checkpoint.memory import InMemorySaver
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition
    from langgraph.types import interrupt

    from soma_client.frameworks.langgraph import handler, on_gateway, soma_tools

    def holding(tool):
        def publish() -> str:
            """Publishes."""
            return tool() if interrupt("May it call publish?") == "yes" else "Not allowed."

        return publish

    tools = [*own, *map(holding, held), *soma_tools(team)]
    model = ChatOpenAI(model="gpt-4o", streaming=not blocking, **on_gateway()).bind_tools(tools)

    def think(state):
        return {"messages": [model.invoke(state["messages"])]}

    async def think_async(state):
        return {"messages": [await model.ainvoke(state["messages"])]}

    graph = StateGraph(MessagesState)
    graph.add_node("model", think if blocking else think_async)
    graph.add_node("tools", ToolNode(tools))
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", tools_condition)
    graph.add_edge("tools", "model")
    return handler(graph.compile(InMemorySaver()), **options)
