"""A LangGraph agent that uses its tool for as long as the model asks, and streams its tokens."""

from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


def search(query: str) -> str:
    """Searches."""
    return f"Nothing about {query}."


model = ChatOpenAI(model="gpt-4o").bind_tools([search])
graph = StateGraph(MessagesState)
graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
graph.add_node("tools", ToolNode([search]))
graph.add_edge(START, "model")
graph.add_conditional_edges("model", tools_condition)
graph.add_edge("tools", "model")
start = {"messages": [("user", "Find it.")]}
list(graph.compile().stream(start, {"recursion_limit": 1000}, stream_mode="messages"))
