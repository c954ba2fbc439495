"""The model providers' APIs, with no I/O. Money is in nano-dollars, and errors are `Refusal`s.

One call through the gateway goes like this:

    api = APIS["anthropic"]
    route = api.route("POST", "messages")
    request = route.parse(body, headers)      # Check that the agent owns `request.references`.
    quote = Quote(request, rates, "anthropic")
    plan = quote.plan(available)              # Reserve `plan.cost`.
    ...                                       # Send `plan.body()`, with `api.request_headers`.
    meter = Meter(plan, key, status, content_type)
    ...                                       # Pass on `meter.feed(chunk)`, then `meter.finish()`.
    outcome = meter.outcome()                 # Settle `outcome.cost`; keep its `ids` and `counts`.

If the plan is None or `constrained`, pass `quote.tighten` the counts of earlier calls, and plan
again. If that leaves no plan or little output, spend a round trip on `quote.count_request`.

On a `free` route, check the references, forward the body as it is, and pass the whole reply
through `redact`.
"""

from soma_server.gateway.apis.body import MAX_BODY_BYTES
from soma_server.gateway.apis.meter import Meter, Outcome, unanswered
from soma_server.gateway.apis.quote import Bound, Plan, Quote
from soma_server.gateway.apis.redaction import redact
from soma_server.gateway.apis.request import Request
from soma_server.gateway.apis.routes import APIS, Api, Route

__all__ = [
    "APIS",
    "MAX_BODY_BYTES",
    "Api",
    "Bound",
    "Meter",
    "Outcome",
    "Plan",
    "Quote",
    "Request",
    "Route",
    "redact",
    "unanswered",
]
