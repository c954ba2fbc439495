"""The form of an artifact's reference, and the sizes of artifacts and their chunks."""

import hashlib
import re

from soma.refusal import Code, Refusal, invalid, quoted

REF = re.compile(r"sha256:[0-9a-f]{64}")
MAX_ARTIFACT = 256 << 20
# A chunk is small enough that writing it delays no send, and that its base64 fits in a request.
CHUNK_BYTES = 256 << 10


def check_ref(member: str, ref: str) -> str:
    if not REF.fullmatch(ref):
        raise invalid(
            "type", f"{member} holds {quoted(ref)}, not 'sha256:' and 64 lower-case hex digits"
        )
    return ref


def ref_of(digest: "hashlib._Hash") -> str:
    return f"sha256:{digest.hexdigest()}"


def damaged(ref: str) -> Refusal:
    detail = f"the stored bytes of {ref} do not match their hash; storing it again mends it"
    return Refusal(Code.INTERNAL, "damaged", detail)
