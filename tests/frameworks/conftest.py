from tests.gateway.conftest import gateway, provider

__all__ = ["gateway", "provider"]
