"""One tree that has a little of everything, and waits for an answer to its last question."""

from collections.abc import Callable, Mapping

from soma import Envelope, Hub, Mandate
from soma.v1.models import Llm
from soma_server.demo import sample, stand_in

ID = "sample-brief"
PARTS = [
    ("researcher", "gather what customers say of widgets", [2400, 3100, 900]),
    ("translator", "translate the five best reviews", [700, 600]),
    ("reviewer", "check the brief's figures", [1200]),
]


def llm_for(agent: Hub, id: str) -> Llm | None:
    """Claims an envelope, and returns the means to call models for it."""
    claim = agent.claim(id)
    return claim.llm if claim else None


def play(
    operator: Hub, agents: Mapping[str, Hub], now: float, wait: Callable[[float], None]
) -> None:
    """`wait` moves the hubs' clock on from `now`."""
    goal, planner = sample.GOALS[0], agents["planner"]
    brief = Envelope(goal, "write the launch brief", id=ID, to="planner", sender=sample.SENDER)
    brief.mandate, brief.created_at, brief.ttl_s = Mandate(max_cost_usd=5), now, 86_400
    operator.send(brief)

    def outline() -> None:
        wait(3)
        stand_in.call(llm_for(planner, ID), "Outline the brief.", stand_in.LARGE, 2000)

    outline()
    planner.fail(ID, "sample interruption: its worker was restarted", retry_after_s=0, replay=True)
    outline()  # The second run is given the first one's reply, for nothing.
    planner.record_step(ID, "outline", ["market", "voices", "figures"])
    planner.emit(ID, "Sample outline: the market, customers' voices, and the figures.")
    children = [f"{ID}-{name}" for name, _, _ in PARTS]
    for id, (name, task, _) in zip(children, PARTS, strict=True):
        child = Envelope(goal, task, id=id, to=name, parent_id=ID, created_at=now + 18)
        child.mandate = Mandate(max_cost_usd=1)
        planner.send(child)
    planner.suspend(ID, children=children)

    for id, (name, task, lengths) in zip(children, PARTS, strict=True):
        wait(4)
        llm = llm_for(agents[name], id)
        for number, length in enumerate(lengths, 1):
            prompt = stand_in.UNMETERED if length == 900 else f"Part {number}: {task}"
            stand_in.call(llm, prompt, sample.MODELS[name], length)
            wait(1)
            agents[name].emit(id, f"Sample notes, part {number} of {len(lengths)}.")
        agents[name].complete(id, {"text": f"Sample result for: {task}"})

    wait(2)
    stand_in.call(llm_for(planner, ID), "Write the brief.", stand_in.LARGE, 4200)
    planner.emit(ID, "Sample draft: widgets, in three colours, from $9 a month.")
    question = "The draft is ready. Which plan should the brief lead with?"
    asked = planner.ask(ID, question, options=["starter", "team", "schools"])
    planner.suspend(ID, question_id=asked.question.question_id)
