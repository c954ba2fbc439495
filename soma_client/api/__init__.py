"""The hub's operations as Python methods, written once for every client and the embedded hub."""

from soma_client.api.automation import AutomationApi
from soma_client.api.delegation import DelegationApi
from soma_client.api.federation import FederationApi
from soma_client.api.history import HistoryApi
from soma_client.api.limits import LimitsApi
from soma_client.api.memory import MemoryApi
from soma_client.api.operations import OperationsApi
from soma_client.api.providers import ProvidersApi
from soma_client.api.registry import RegistryApi
from soma_client.api.sending import SendingApi
from soma_client.api.waiting import WaitingApi
from soma_client.api.work import WorkApi


class Api(
    SendingApi,
    WorkApi,
    WaitingApi,
    DelegationApi,
    LimitsApi,
    ProvidersApi,
    RegistryApi,
    MemoryApi,
    HistoryApi,
    OperationsApi,
    AutomationApi,
    FederationApi,
):
    """All of the hub's operations.

    A method raises `Refusal` when the hub refuses it. A bulk method instead returns each refusal in
    the place of that item's response.
    """
