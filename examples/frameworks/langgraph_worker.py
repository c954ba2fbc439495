"""A LangGraph graph as the worker `lead`. It delegates to the other examples."""

from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from soma_client.frameworks.langgraph import handler, on_gateway, soma_tools
from soma_client.worker import Worker

TEAM = {"researcher": "finds facts", "critic": "finds gaps in them", "writer": "writes the report"}

tools = soma_tools(TEAM)
model = ChatOpenAI(model="gpt-4o", **on_gateway()).bind_tools(tools)

graph = StateGraph(MessagesState)
graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
graph.add_node("tools", ToolNode(tools))
graph.add_edge(START, "model")
graph.add_conditional_edges("model", tools_condition)
graph.add_edge("tools", "model")

if __name__ == "__main__":
    Worker(handler(graph.compile()), "lead", concurrency=4).run()
