"""The optional x402 package: whether it is installed, and which assets it knows."""

from importlib.util import find_spec

from soma.accounting.payments import Asset
from soma.extras import missing_extra
from soma.refusal import invalid


def require_x402() -> None:
    if not all(find_spec(package) for package in ("x402", "httpx", "web3")):
        raise invalid("setting", missing_extra("paying by x402", "x402"))


def usdc_on(network: str) -> Asset | None:
    """Returns the USDC asset on a network, or None if the x402 package does not know it there."""
    from x402.mechanisms.evm.default_assets import DEFAULT_ASSETS

    for known in DEFAULT_ASSETS.get(network, ()):
        if known["symbol"] == "USDC" and "asset_transfer_method" not in known:
            return Asset(
                network, known["asset"], known["name"], known["version"], known["decimals"]
            )
    return None
