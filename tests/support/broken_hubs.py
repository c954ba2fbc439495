"""For each core case, a hub with the one fault that the case is there to find."""

from examples.small_hub import SmallHub
from soma import signing

BROKEN = []


def fails(case):
    def register(hub):
        BROKEN.append((case, hub))
        return hub

    return register


@fails("a send returns an id")
class KeepsTheId(SmallHub):
    def send(self, **members):
        return super().send(**members) | {"id": None}


@fails("signatures verify")
class SignsOtherBytes(SmallHub):
    """It agrees with itself, and with no one else."""

    def inbox(self, agent):
        items = super().inbox(agent)
        for item in items:
            item["envelope"]["signature"] = self.key.sign(b"other bytes")
        return items

    def verify(self, envelope):
        return signing.verify(envelope | {"signature": self.envelopes[envelope["id"]]["signature"]})


@fails("tampering breaks a signature")
class VerifiesItsOwnCopy(SmallHub):
    def verify(self, envelope):
        return super().verify(self.envelopes[envelope["id"]])


@fails("tampering breaks a signature")
class OverlooksTheMandate(SmallHub):
    def verify(self, envelope):
        return super().verify(envelope | {"mandate": self.envelopes[envelope["id"]].get("mandate")})


@fails("budget and mandate travel")
class LosesALimit(SmallHub):
    def send(self, mandate=None, **members):
        return super().send(mandate=mandate and mandate | {"max_calls": None}, **members)


@fails("context fits its budget")
class Overflows(SmallHub):
    def context(self, envelope):
        whole = super().context(envelope | {"token_budget": 10**9})
        return whole | {"budget": envelope["token_budget"]}


@fails("context fits its budget")
class Undercounts(Overflows):
    def context(self, envelope):
        return super().context(envelope) | {"tokens": envelope["token_budget"]}


@fails("what was dropped is declared")
class CutsInSilence(SmallHub):
    def context(self, envelope):
        return super().context(envelope) | {"dropped": []}


@fails("a repeated id overwrites nothing")
class Overwrites(SmallHub):
    def send(self, **members):
        self.envelopes.pop(members.get("id"), None)
        return super().send(**members)


@fails("routing explains itself")
class RoutesWithNoReason(SmallHub):
    def route(self, id):
        return super().route(id) | {"reason": ""}


@fails("expired work is not delivered")
class NeverExpires(SmallHub):
    def expired(self, envelope):
        return False


@fails("expired work is not delivered")
class OnlyHidesWhatExpired(NeverExpires):
    def inbox(self, agent):
        return [i for i in super().inbox(agent) if not SmallHub.expired(self, i["envelope"])]


@fails("claims are exclusive")
class GrantsAClaimTwice(SmallHub):
    def obstacle(self, envelope, agent):
        return super().obstacle(envelope, agent).replace("state: it is claimed", "")


@fails("completion closes")
class QueuesWhatIsDone(SmallHub):
    def obstacle(self, envelope, agent):
        return super().obstacle(envelope, agent).replace("state: it is done", "")


@fails("a mandate's refusal names its rule")
class RefusesWithNoRule(SmallHub):
    def obstacle(self, envelope, agent):
        return super().obstacle(envelope, agent) and "no"


@fails("a mandate's refusal names its rule")
class IgnoresMandates(SmallHub):
    def obstacle(self, envelope, agent):
        return super().obstacle(envelope | {"mandate": {}}, agent)
