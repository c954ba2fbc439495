"""The environment that sends a command's model calls through the hub's gateway."""

from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

from soma.host.addresses import is_loopback
from soma.names import fold
from soma.refusal import Refusal, invalid, nearest, quoted
from soma.v1 import models

# A shorter value is a placeholder such as `none`, which other variables may hold by chance.
MIN_SECRET = 16
_PROXIES = ("http_proxy", "https_proxy", "all_proxy")


class ProviderChoice(Refusal):
    """The worker's own settings do not say which provider to use, so no envelope is at fault."""


def _unclear(reason: str) -> ProviderChoice:
    refusal = invalid("provider", reason)
    return ProviderChoice(refusal.code, refusal.rule, refusal.reason)


def chosen(llm: models.Llm | None, wanted: Iterable[str]) -> list[str]:
    """Returns one provider for each API: the wanted one, else the API's namesake or only one."""
    apis = llm.apis if llm else {}
    names = {fold(name) for name in wanted}
    for name in sorted(names - apis.keys()):
        advice = nearest(name, apis) if apis else "add it with `soma providers add`"
        raise _unclear(f"the hub has no provider {quoted(name)}; {advice}")
    picked = []
    for api in sorted({each.name for each in apis.values()}):
        all_named = {name for name, each in apis.items() if each.name == api}
        candidates = sorted(all_named & names or all_named & {api} or all_named)
        if len(candidates) > 1:
            listed = " and ".join(candidates)
            raise _unclear(f"{listed} speak the same API; choose one of them with --provider")
        picked += candidates
    return picked


def without(env: Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    """Returns `env` without these variables, or any copy of a key under another name."""
    dropped = set(names)
    secrets = {env[name].strip() for name in dropped & env.keys() if "://" not in env[name]}
    return {
        name: value
        for name, value in env.items()
        if name not in dropped and not (len(value) >= MIN_SECRET and value.strip() in secrets)
    }


def through_gateway(
    env: Mapping[str, str], llm: models.Llm | None, providers: Iterable[str] = ()
) -> dict[str, str]:
    """Returns `env` with the gateway's URLs and key in place of the providers' own."""
    names = chosen(llm, providers)
    if llm is None:
        return dict(env)
    changed = without(env, llm.unset_env)
    for name in names:
        api, url = llm.apis[name], llm.base_urls[name]
        changed |= {api.base_url_env: url, api.key_env: llm.key}
        _bypass_proxy(changed, urlsplit(url).hostname or "")
    return changed


def _bypass_proxy(env: dict[str, str], host: str) -> None:
    """SDKs send even loopback requests to a proxy, which cannot reach this machine's hub."""
    if is_loopback(host) and any(env.get(name) or env.get(name.upper()) for name in _PROXIES):
        listed = env.get("no_proxy") or env.get("NO_PROXY") or ""
        if listed != "*" and host not in listed.split(","):
            env["no_proxy"] = env["NO_PROXY"] = f"{listed},{host}".lstrip(",")
